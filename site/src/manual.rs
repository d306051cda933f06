//! Turns the README and `docs/` into `manual/`.

use crate::{markdown, site::Site};
use anyhow::{Context, Result};
use std::{fs, path::Path};

/// The checkout's path for a link in the file `from`.
fn resolve(from: &str, link: &str) -> String {
    let mut parts: Vec<_> = from.split('/').collect();
    parts.pop();
    for part in link.split('/').filter(|&part| part != ".") {
        if part == ".." && parts.pop().is_some() {
            continue;
        }
        parts.push(part);
    }
    parts.join("/")
}

/// The name in `manual/` of a file of the checkout, if it has one.
fn published(path: &str) -> Option<String> {
    let name = if path == "README.md" { "index.md" } else { path.strip_prefix("docs/")? };
    let page = name.strip_suffix(".md").map(|stem| format!("{stem}.html"));
    Some(page.unwrap_or(name.into())).filter(|name| name.contains('.'))
}

/// Where a link leads on the site. A link to source code leads nowhere, and stays as text.
fn address(checkout: &Path, from: &str, link: &str) -> Option<String> {
    if link.contains(':') || link.starts_with('#') {
        return Some(link.into());
    }
    let (file, anchor) = link.split_at(link.find('#').unwrap_or(link.len()));
    let path = resolve(from, file);
    if !checkout.join(&path).exists() {
        // Keep the broken link, so that the test of the site's links reports it.
        eprintln!("warning: the link `{link}` in {from} leads to no file");
        return Some(link.into());
    }
    let name = if path == "www/sample/index.html" { "../sample/index.html".into() } else { published(&path)? };
    Some("../".repeat(published(from)?.matches('/').count()) + &name + anchor)
}

/// Lists the pages under `folder`, and copies its other files.
fn collect(checkout: &Path, folder: &str, site: &Site, pages: &mut Vec<String>) -> Result<()> {
    for entry in fs::read_dir(checkout.join(folder))? {
        let path = format!("{folder}/{}", entry?.file_name().to_string_lossy());
        if checkout.join(&path).is_dir() {
            collect(checkout, &path, site, pages)?;
        } else if path.ends_with(".md") {
            pages.push(path);
        } else {
            site.save(&path.replacen("docs", "manual", 1), fs::read(checkout.join(&path))?)?;
        }
    }
    Ok(())
}

/// The README's tables give the order of the pages. Those that it leaves out follow the index of their folder, in its order.
fn place(checkout: &Path, readme: &str, path: &str) -> (usize, usize) {
    let listed = || {
        let (folder, name) = path.rsplit_once('/')?;
        let index = format!("{folder}/README.md");
        Some((readme.rfind(&index)?, fs::read_to_string(checkout.join(index)).ok()?.find(&format!("({name})"))?))
    };
    readme.rfind(path).map(|at| (at, 0)).or_else(listed).unwrap_or((usize::MAX, 0))
}

pub fn write(checkout: &Path, site: &Site) -> Result<()> {
    let readme = fs::read_to_string(checkout.join("README.md")).context("cannot read README.md")?;
    let mut sources = Vec::new();
    collect(checkout, "docs", site, &mut sources)?;
    sources.sort_by_cached_key(|path| (place(checkout, &readme, path), path.clone()));
    sources.insert(0, "README.md".into());

    let mut contents = Vec::new();
    let mut bodies = Vec::new();
    for source in &sources {
        let text = fs::read_to_string(checkout.join(source))?;
        let page = markdown::render(&text, &|link| address(checkout, source, link));
        let title = if source == "README.md" { "Overview".into() } else { page.title };
        contents.push((format!("manual/{}", published(source).unwrap_or_default()), title));
        bodies.push(page.html);
    }
    contents.iter().zip(bodies).try_for_each(|((path, title), body)| site.page(path, title, &contents, &body))
}

#[test]
fn every_page_is_listed_and_follows_its_index() {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let readme = fs::read_to_string(checkout.join("README.md")).unwrap();
    let place = |path: &str| place(&checkout, &readme, path);
    let pages = ["guides/patch", "command", "explain/README", "explain/size", "explain/branches", "json"];
    assert!(pages.map(|page| place(&format!("docs/{page}.md"))).is_sorted());
    for folder in ["docs", "docs/guides", "docs/explain"] {
        for entry in fs::read_dir(checkout.join(folder)).unwrap() {
            let path = format!("{folder}/{}", entry.unwrap().file_name().display());
            assert!(!path.ends_with(".md") || place(&path).0 < usize::MAX, "nothing lists {path}");
        }
    }
}

#[test]
fn links_lead_to_pages_and_only_those_to_source_code_go() {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let lead = |from, link| address(&checkout, from, link);
    assert_eq!(lead("README.md", "docs/command.md#json"), Some("command.html#json".into()));
    assert_eq!(lead("docs/command.md", "../README.md"), Some("index.html".into()));
    assert_eq!(lead("docs/a/b.md", "../command.md"), Some("../command.html".into()));
    assert_eq!(lead("docs/command.md", "../Cargo.toml"), None);
    assert_eq!(lead("docs/command.md", "gone.md"), Some("gone.md".into()));
}
