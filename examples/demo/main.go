// Demo runs dp_cli against the demo site and prints each command with its reply.
//
//	go run ./examples/demo
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"

	"github.com/dpcli/dpcli/examples/demosite"
)

func main() {
	binary := flag.String("bin", "bin/dp_cli", "the dp_cli to run")
	flag.Parse()
	if err := run(*binary); err != nil {
		log.Fatal(err)
	}
}

func run(binary string) (err error) {
	site := demosite.Start()
	defer site.Close()
	home, err := os.MkdirTemp("", "dpcli-demo")
	if err != nil {
		return err
	}
	call := func(line string) error {
		fmt.Println("\n$ dp_cli", line)
		cmd := exec.Command(binary, strings.Fields(line)...)
		cmd.Env = append(os.Environ(), "DPCLI_HOME="+home, "DPCLI_FORMAT=text")
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		return cmd.Run()
	}
	defer func() { err = errors.Join(err, call("session close"), os.RemoveAll(home)) }()
	for _, line := range []string{
		"open " + site.URL + " --headless --no-changes",
		"snapshot",
		"type e2 kettle",
		"click e3",
		"extract --schema title price stock url",
	} {
		if err := call(line); err != nil {
			return err
		}
	}
	return nil
}
