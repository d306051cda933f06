//! Builds the site, and serves it to this machine alone.

use crate::dist;
use crate::tools::Tools;
use crate::wasm::Build;
use anyhow::{Result, anyhow};
use std::path::{Component, Path, PathBuf};
use std::{fs::File, thread};
use tiny_http::{Header, Response, Server};

const USUAL_PORT: u16 = 8080;

pub fn run(kind: Build, port: Option<u16>) -> Result<()> {
    let tools = Tools::ensure()?;
    let release = dist::all_but_pages(&tools, kind)?;

    let listen = |port: u16| Server::http(("127.0.0.1", port)).map_err(|error| anyhow!("port {port}: {error}"));
    let server = port.map_or_else(|| listen(USUAL_PORT).or_else(|_| listen(0)), listen)?;
    let address = server.server_addr();
    let serving = thread::spawn(move || serve(&server));
    println!("The explorer is at http://{address}/ (Ctrl+C stops it)");

    // The page generator is a quarter of a first build, and the explorer need not wait for it.
    dist::pages(&tools, kind, &release)?;
    println!("The explorer is at http://{address}/, now with the manual and the reference");
    serving.join().map_err(|_| anyhow!("the server stopped"))
}

fn serve(server: &Server) {
    for request in server.incoming_requests() {
        let file = locate(&dist::folder(), request.url()).and_then(|path| Some((File::open(&path).ok()?, path)));
        let response = match file {
            Some((file, path)) => Response::from_file(file).with_header(content_type(&path)).boxed(),
            None => Response::from_string("Not found").with_status_code(404).boxed(),
        };
        // This fails only if the browser has closed the connection.
        let _ = request.respond(response);
    }
}

/// The file for `url`, which must lie inside `site`.
fn locate(site: &Path, url: &str) -> Option<PathBuf> {
    let relative = Path::new(url.split('?').next()?.trim_start_matches('/'));
    let path = relative.components().all(|part| matches!(part, Component::Normal(_))).then(|| site.join(relative))?;
    Some(if path.is_dir() { path.join("index.html") } else { path })
}

fn content_type(path: &Path) -> Header {
    let kind = match path.extension().and_then(|extension| extension.to_str()) {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("wasm") => "application/wasm",
        Some("svg") => "image/svg+xml",
        Some("png") => "image/png",
        Some("json" | "webmanifest") => "application/json",
        _ => "application/octet-stream",
    };
    Header::from_bytes("Content-Type", kind).expect("the header is ASCII")
}

#[test]
fn serves_nothing_outside_the_site() {
    let site = Path::new("site");
    assert_eq!(locate(site, "/a/b.js?x=1"), Some("site/a/b.js".into()));
    assert_eq!(locate(site, "/a/../../secret"), None);
}
