// Drives dp_cli mcp with the official TypeScript client. Arguments: the binary, and the demo site's address.
const assert = require('node:assert/strict');
const {Client} = require('@modelcontextprotocol/sdk/client/index.js');
const {StdioClientTransport} = require('@modelcontextprotocol/sdk/client/stdio.js');
const {encode} = require('gpt-tokenizer/cjs/encoding/o200k_base');

const [command, site] = process.argv.slice(2);

async function serve(flags, use) {
  const client = new Client({name: 'test', version: '1'});
  await client.connect(new StdioClientTransport({command, args: ['mcp', '--headless', ...flags], env: process.env}));
  try {
    const listed = await client.listTools();
    const tokens = encode(JSON.stringify(listed)).length;
    console.log(`mcp ${flags.join(' ')}: ${listed.tools.length} tools in ${tokens} tokens`);
    await use(listed.tools, tokens, (name, args) => client.callTool({name, arguments: args}));
  } finally {
    await client.close();
  }
}

(async () => {
  await serve([], async (tools, tokens, call) => {
    assert.ok(tools.length <= 12 && tokens <= 2500);
    assert.equal(tools.find(t => t.name === 'snapshot').annotations.readOnlyHint, true);
    assert.match((await call('open', {url: site})).content[0].text, /Copper kettle/);
    assert.match((await call('extract', {schema: ['title'], pages: 5})).content[0].text, /Glass jug/);
    assert.equal((await call('screenshot', {})).content[1].mimeType, 'image/png');
    const refused = await call('batch', {steps: [{action: 'eval', args: {js: '1'}}]});
    assert.ok(refused.isError && /not_allowed/.test(refused.content[0].text));
  });
  await serve(['--tools', 'all', '--allow-eval', '--allow-dir', '.'], async (tools, tokens, call) => {
    assert.ok(tools.some(t => t.name === 'tab_new'));
    assert.equal((await call('eval', {js: '6 * 7'})).content[0].text, '42');
  });
})();
