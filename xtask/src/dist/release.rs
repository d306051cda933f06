//! Names a release by its contents, and describes it to the service worker.

use super::{Build, folder};
use anyhow::Result;
use sha2::{Digest, Sha256};
use std::fs;

/// What the explorer's page needs before it works.
pub const EXPLORER: &[&str] = &["explorer.js", "explorer.css", "first.wasm", "icon.svg", "app.webmanifest"];

/// What it fetches once it works.
pub const DEFERRED: &str = "second.wasm";

/// What the other pages need besides.
const MANUAL: &[&str] = &["widgets.js", "site.js", "site.css", "sample.css"];

/// Holds every page, so that a reader can keep them all with one request. `www/worker/archive.js` reads it.
const ARCHIVE: &str = "pages.bin";

const PAGE_FOLDERS: [&str; 3] = ["manual", "reference", "sample"];

fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// The hash of each of `names` that has been built.
fn hashes(names: &[&'static str]) -> Vec<(&'static str, String)> {
    names.iter().filter_map(|&name| Some((name, sha256(&fs::read(folder().join(name)).ok()?)))).collect()
}

/// The paths of the files under `path`, in order.
fn walk(path: String, found: &mut Vec<String>) -> Result<()> {
    if folder().join(&path).is_file() {
        found.push(path);
        return Ok(());
    }
    let mut names = Vec::new();
    for entry in fs::read_dir(folder().join(&path))? {
        names.push(format!("{path}/{}", entry?.file_name().to_string_lossy()));
    }
    names.sort();
    names.into_iter().try_for_each(|name| walk(name, found))
}

pub struct Release {
    query: String,
}

impl Release {
    /// The release that the scripts, styles and wasm in `dist/` make up.
    pub fn of_scripts() -> Result<Self> {
        let mut all: String =
            hashes(&[EXPLORER, &[DEFERRED], MANUAL].concat()).into_iter().map(|file| file.1).collect();
        all += &fs::read_to_string(crate::shell::root().join("index.html"))?;
        Ok(Self { query: format!("?v={}", &sha256(all.as_bytes())[..12]) })
    }

    /// What pages put after the names of those files, so that no cache mixes two releases.
    pub fn query(&self) -> &str {
        &self.query
    }

    pub fn archive_pages(&self, kind: Build) -> Result<()> {
        let mut paths = Vec::new();
        let mut places = Vec::new();
        let mut bodies = Vec::new();
        PAGE_FOLDERS.iter().try_for_each(|&name| walk(name.into(), &mut paths))?;
        for path in paths {
            let start = bodies.len();
            bodies.extend(fs::read(folder().join(&path))?);
            places.push(format!("{path:?}:[{start},{}]", bodies.len()));
        }
        let archive = [format!("{{{}}}\n", places.join(",")).into_bytes(), bodies].concat();
        Ok(fs::write(folder().join(ARCHIVE), miniz_oxide::deflate::compress_to_vec_zlib(&archive, kind.compression()))?)
    }

    /// The JSON that `www/worker/release.d.ts` describes.
    pub fn describe(&self) -> Result<String> {
        // Browsers identify an installed app by these two addresses, so they carry no version.
        let address = |name: &str| match name {
            "icon.svg" | "app.webmanifest" => name.to_string(),
            _ => format!("{name}{}", self.query),
        };
        let files = hashes(&[EXPLORER, &[DEFERRED], MANUAL, &[ARCHIVE]].concat());
        let files: Vec<_> = files.iter().map(|(name, hash)| format!("{:?}:{hash:?}", address(name))).collect();
        let files = files.join(",");
        let explorer = EXPLORER.iter().chain([&DEFERRED]).map(|name| address(name)).collect::<Vec<_>>();
        let name = &sha256(files.as_bytes())[..12];
        let query = &self.query;
        let archive = address(ARCHIVE);
        let mut manual = Vec::new();
        // A build of the explorer alone has none.
        if folder().join("manual").exists() {
            walk("manual".into(), &mut manual)?;
        }
        Ok(format!(
            r#"{{"name":{name:?},"query":{query:?},"files":{{{files}}},"explorer":{explorer:?},"manual":{manual:?},"archive":{archive:?},"folders":{PAGE_FOLDERS:?}}}"#
        ))
    }
}
