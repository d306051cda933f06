//! The frame that every page shares.

use crate::html::escape;
use anyhow::{Context, Result};
use std::{fs, path::PathBuf};

const SECTIONS: [(&str, &str); 4] = [
    ("index.html", "Explorer"),
    ("manual/index.html", "Manual"),
    ("reference/index.html", "Reference"),
    ("sample/index.html", "Sample chapter"),
];

pub struct Site {
    pub folder: PathBuf,
    /// It follows the names of scripts and styles, and names the release.
    pub query: String,
}

/// Links to the pages around one. Addresses are paths within the site.
pub type Contents = [(String, String)];

impl Site {
    pub fn save(&self, path: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        let path = self.folder.join(path);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(&path, bytes).with_context(|| format!("cannot write {}", path.display()))
    }

    /// Every address is relative, so the site works under any prefix.
    pub fn page(&self, path: &str, title: &str, contents: &Contents, body: &str) -> Result<()> {
        let root = "../".repeat(path.matches('/').count());
        let query = &self.query;
        let title = escape(title);
        let link = |to: &str, text: &str, current: Option<&str>| {
            let current = current.map(|kind| format!(" aria-current=\"{kind}\"")).unwrap_or_default();
            format!("<a href=\"{root}{to}\"{current}>{}</a>", escape(text))
        };
        let is_within = |to: &str| to.split('/').next() == path.split('/').next();
        let sections = SECTIONS.map(|(to, text)| link(to, text, is_within(to).then_some("true"))).concat();
        let contents: String =
            contents.iter().map(|(to, text)| link(to, text, (to == path).then_some("page"))).collect();
        let widgets =
            format!("<script defer src=\"{root}widgets.js{query}\" data-explorer=\"{root}index.html\"></script>");
        let widgets = if body.contains("<wavebits-") { &widgets } else { "" };
        let tools = if is_within("reference") { crate::reference::tools() } else { String::new() };
        let html = format!(
            r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · wavebits</title>
<link rel="icon" href="{root}icon.svg">
<link rel="stylesheet" href="{root}site.css{query}">
<script defer src="{root}site.js{query}"></script>{widgets}
</head>
<body>
<header><a class="brand" href="{root}index.html">wave<span>bits</span></a><nav aria-label="Site">{sections}</nav>{tools}</header>
<main>
{body}</main>
<aside><nav aria-label="Contents">{contents}</nav>
<button class="keep" hidden>Keep all pages for offline use</button><p role="status"></p></aside>
</body>
</html>
"#
        );
        self.save(path, html)
    }
}
