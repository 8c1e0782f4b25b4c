// node demo.js ADDRESS WIDTH HEIGHT SHADING=FILE...: chooses each shading on the demo's page, with the film stopped, and
// saves what the page then shows, less its controls. Prints the page's errors and requests.
import { watchedPage, withChromium } from "../chromium.js";

const [address, width, height, ...shots] = process.argv.slice(2);
await withChromium(async (browser) => {
  const { page, errors, requests } = await watchedPage(browser, { viewport: { width: Number(width), height: Number(height) }, reducedMotion: "reduce" });
  page.setDefaultTimeout(1_800_000); // a large picture takes minutes in software
  page.on("console", (message) => /ltcfit:/.test(message.text()) && errors.push(message.text()));
  const failed = new Promise((_, reject) => page.on("pageerror", reject));
  await page.route((url) => !url.href.startsWith(address), (route) => route.abort());
  await page.goto(address);
  for (const [shading, path] of shots.map((shot) => shot.split("="))) {
    await page.locator(`[value=${shading}]`).dispatchEvent("click");
    await Promise.race([failed, page.getByText(shading === "ours" ? "Drag to look" : "Stock has").waitFor({ state: "attached" })]);
    await page.screenshot({ path, style: "form { display: none }" });
  }
  console.log(JSON.stringify({ errors, requests }));
});
