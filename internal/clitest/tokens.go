package clitest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
)

const countScript = `const {countTokens} = require('gpt-tokenizer/cjs/encoding/o200k_base');
const count = text => countTokens(text, {disallowedSpecial: new Set()});
process.stdout.write(JSON.stringify(JSON.parse(require('node:fs').readFileSync(0)).map(count)));`

// CountTokens counts each text in o200k_base, with the npm package gpt-tokenizer from a node_modules folder.
func CountTokens(modules string, texts []string) (counts []int, err error) {
	input, err := json.Marshal(texts)
	if err != nil {
		return nil, err
	}
	node := exec.Command("node", "-e", countScript)
	node.Env, node.Stdin, node.Stderr = append(os.Environ(), "NODE_PATH="+modules), bytes.NewReader(input), os.Stderr
	out, err := node.Output()
	if err != nil {
		return nil, fmt.Errorf("counting tokens: %w", err)
	}
	err = json.Unmarshal(out, &counts)
	return counts, err
}
