//! Which server is meant, and with which key.

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;
use wakeline_core::{Code, Result, Span};
use wakeline_host::{path_variable, variable};
use wakeline_server::is_loopback;

/// By default, a server that is down or slow never holds an agent up for a whole second.
const PATIENCE: Span = Span::millis(800);

#[derive(Clone, Serialize, Deserialize)]
pub struct Target {
    /// A scheme, a host and a port, with no slash at its end.
    pub url: String,
    pub key: String,
    /// The certificates to trust, in place of the public authorities'.
    pub authority: Option<PathBuf>,
    patience: Option<Span>,
}

impl Target {
    /// `url` has been through [`origin`].
    pub fn with_given_key(url: String) -> Result<Target> {
        let Some(key) = variable("WAKELINE_KEY") else {
            let error = Code::Denied.because(format!("{url} needs a key, in WAKELINE_KEY"));
            return Err(error.hint("On the server, `wakeline access add` makes one."));
        };
        if !key.trim().bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Code::Invalid.because("WAKELINE_KEY holds something other than a key"));
        }
        let authority =
            path_variable("WAKELINE_CA").and_then(|file| std::path::absolute(file).ok());
        let mut patience = None;
        if let Some(typed) = variable("WAKELINE_PATIENCE") {
            patience = Some(typed.parse().map_err(|_| {
                Code::Invalid.because("WAKELINE_PATIENCE is a length of time, such as 2s")
            })?);
        }
        Ok(Target { url, key: key.trim().to_owned(), authority, patience })
    }

    /// How long an agent's hook, tool call or command waits for an answer.
    pub fn patience(&self) -> Duration {
        self.patience.unwrap_or(PATIENCE).duration()
    }

    pub fn is_loopback(&self) -> bool {
        Url::parse(&self.url).is_ok_and(|url| is_loopback(&url))
    }
}

/// Refuses a URL at which the key would cross a network in the clear.
pub fn origin(typed: &str) -> Result<String> {
    let url = Url::parse(typed).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let Some(url) = url.filter(|url| url.path() == "/") else {
        let error = Code::Invalid.because("a server's URL is https:// and a host, with no path");
        return Err(error.hint("Use the one that `wakeline serve` printed."));
    };
    let origin = url.origin().ascii_serialization();
    if url.scheme() == "http" && !is_loopback(&url) {
        let error = Code::Denied.because(format!("the key would travel to {origin} in the clear"));
        return Err(error.hint("Use https://, or a tunnel to a port of this machine."));
    }
    Ok(origin)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_http_is_for_loopback_alone() {
        assert_eq!(origin("http://localhost:7433/").unwrap(), "http://localhost:7433");
        assert_eq!(origin("https://example.com:443").unwrap(), "https://example.com");
        assert_eq!(origin("http://example.com").unwrap_err().code, Code::Denied);
        assert_eq!(origin("example.com:7433").unwrap_err().code, Code::Invalid);
        assert_eq!(origin("https://example.com/mcp").unwrap_err().code, Code::Invalid);
    }
}
