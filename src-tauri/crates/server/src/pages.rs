//! The cockpit's own files. They hold nothing of the team, and need no key.

use axum::http::{Method, Uri, header};
use axum::response::{IntoResponse, Response};
use wakeline_core::Code;

use self::embedded::Cockpit;
use crate::refusal::Refusal;

const INDEX: &str = "index.html";

#[allow(clippy::disallowed_methods, reason = "the derived code resolves paths, for no use by Git")]
mod embedded {
    /// A release holds the files. A debug build reads them from the folder.
    #[derive(rust_embed::Embed)]
    #[folder = "../../../ui/dist"]
    #[allow_missing = true]
    pub struct Cockpit;
}

pub async fn page(method: Method, uri: Uri) -> Result<Response, Refusal> {
    let name = match uri.path() {
        "/" => INDEX,
        path => path.trim_start_matches('/'),
    };
    let is_read = method == Method::GET || method == Method::HEAD;
    let Some(content_type) = content_type(name).filter(|_| is_read && !name.contains("..")) else {
        return Err(nothing_here());
    };
    let file = match Cockpit::get(name) {
        Some(file) => file,
        None if name == INDEX => {
            let error = Code::Unavailable.because("this program was built without its cockpit");
            return Err(error
                .hint("Install it again where Node.js 20.19 or newer is at hand.")
                .into());
        }
        None => return Err(nothing_here()),
    };
    // The name of every other file changes with its content.
    let caching = if name == INDEX { "no-cache" } else { "max-age=31536000, immutable" };
    let headers = [(header::CONTENT_TYPE, content_type), (header::CACHE_CONTROL, caching)];
    Ok((headers, file.data).into_response())
}

fn nothing_here() -> Refusal {
    let hint = "The cockpit is at /, MCP at /mcp, and an operation at POST /api/NAME.";
    Code::NotFound.because("there is nothing at this path").hint(hint).into()
}

fn content_type(name: &str) -> Option<&'static str> {
    Some(match name.rsplit_once('.')?.1 {
        "html" => "text/html; charset=utf-8",
        "js" => "text/javascript",
        "css" => "text/css",
        "svg" => "image/svg+xml",
        "png" => "image/png",
        "woff2" => "font/woff2",
        _ => return None,
    })
}
