//! Writes the site's pages. `cargo xtask dist` runs it as `wavebits-site CHECKOUT DIST QUERY`.

mod html;
mod manual;
mod markdown;
mod reference;
mod site;

use anyhow::{Result, bail};
use site::Site;
use std::{env, fs, path::Path};

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [checkout, folder, query] = &arguments[..] else { bail!("usage: wavebits-site CHECKOUT DIST QUERY") };
    let checkout = Path::new(checkout);
    let site = Site { folder: folder.into(), query: query.clone() };
    manual::write(checkout, &site)?;
    reference::write(&site)?;
    let chapter = fs::read_to_string(checkout.join("www/sample/index.html"))?;
    site.save("sample/index.html", chapter.replace("?v=VERSION", query))
}
