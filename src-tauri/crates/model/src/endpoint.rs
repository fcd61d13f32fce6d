//! Where a question goes, and the secret that goes with it.

use std::fmt;
use std::str::FromStr;

use url::{Host, Url};

/// The base URL of a chat API. Two spellings of one address compare equal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Endpoint(Url);

/// None of these repeats the URL, which may hold a password.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidEndpoint {
    #[error("is not an http or https URL, such as http://127.0.0.1:8080/v1")]
    NotHttp,
    #[error("holds a user name or password; keys belong in the operator's config")]
    Credentials,
    #[error("must be the API's base, such as …/v1, with no /chat/completions, query or fragment")]
    NotBase,
}

impl Endpoint {
    /// Whether the address stays on this machine, judged without a name lookup.
    pub fn is_loopback(&self) -> bool {
        match self.0.host() {
            Some(Host::Domain(name)) => name == "localhost",
            Some(Host::Ipv4(address)) => address.is_loopback(),
            Some(Host::Ipv6(address)) => address.to_canonical().is_loopback(),
            None => false,
        }
    }

    pub fn is_https(&self) -> bool {
        self.0.scheme() == "https"
    }

    pub(crate) fn chat_url(&self) -> String {
        format!("{self}/chat/completions")
    }
}

impl FromStr for Endpoint {
    type Err = InvalidEndpoint;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut url = Url::parse(text).map_err(|_| InvalidEndpoint::NotHttp)?;
        if !matches!(url.scheme(), "http" | "https") {
            return Err(InvalidEndpoint::NotHttp);
        }
        if !url.username().is_empty() || url.password().is_some() {
            return Err(InvalidEndpoint::Credentials);
        }
        let path = url.path().trim_end_matches('/').to_owned();
        // Most end in /v1, but Gemini's ends in /v1beta/openai.
        let is_base = !path.is_empty() && !path.ends_with("/chat/completions");
        if !is_base || url.query().is_some() || url.fragment().is_some() {
            return Err(InvalidEndpoint::NotBase);
        }
        url.set_path(&path);
        Ok(Self(url))
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A bearer token. It has no `Display`, and its `Debug` hides it.
#[derive(Clone)]
pub struct ApiKey(String);

#[derive(Debug, thiserror::Error)]
#[error("is empty, or holds a character that no key has")]
pub struct InvalidKey;

impl ApiKey {
    pub(crate) fn authorization(&self) -> String {
        format!("Bearer {}", self.0)
    }

    /// Some services quote a rejected key back.
    pub fn mask_in(&self, text: &str) -> String {
        text.replace(&self.0, "[key]")
    }
}

impl FromStr for ApiKey {
    type Err = InvalidKey;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let key = text.trim();
        let is_token = !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_graphic());
        if is_token { Ok(Self(key.to_owned())) } else { Err(InvalidKey) }
    }
}

impl fmt::Debug for ApiKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("ApiKey(..)")
    }
}
