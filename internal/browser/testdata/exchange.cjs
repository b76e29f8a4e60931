// Opens a page in Playwright with one state file, prints what the page sees, signs in elsewhere and saves another.
const {chromium} = require('playwright-core');

(async () => {
  const [executablePath, load, page, login, save, ...args] = process.argv.slice(2);
  const browser = await chromium.launch({executablePath, args});
  try {
    const context = await browser.newContext({storageState: load});
    const tab = await context.newPage();
    await tab.goto(page);
    process.stdout.write(JSON.stringify(await tab.evaluate(() => [document.title, document.cookie, localStorage.getItem('getItem')])));
    await tab.goto(login);
    await context.storageState({path: save});
  } finally {
    await browser.close();
  }
})();
