//! Where the server listens, and the names by which it may be reached. A web page elsewhere must not
//! reach it through the operator's browser, even by pointing a name of its own at this machine.

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{HeaderMap, HeaderValue, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use clap::Args;
use url::{Host, Url};
use wakeline_core::{Code, Result};

use crate::refusal::Refusal;
use crate::served::Served;

const DEFAULT_LISTEN: &str = "127.0.0.1:7433";

const PROTECTIONS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; \
         connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
];

#[derive(Args, Default)]
pub struct Listen {
    /// Where to listen. Port 0 takes any free one [default: 127.0.0.1:7433]
    #[arg(long, value_name = "HOST:PORT")]
    pub listen: Option<String>,
    /// The address that people and agents use, such as https://wakeline.example.com
    #[arg(long)]
    pub url: Option<Url>,
    /// Serve TLS with this certificate chain, in PEM
    #[arg(long, value_name = "FILE", requires = "tls_key")]
    pub tls_cert: Option<PathBuf>,
    /// The certificate's private key, in PEM
    #[arg(long, value_name = "FILE", requires = "tls_cert")]
    pub tls_key: Option<PathBuf>,
    /// A proxy in front provides TLS at --url, so plain HTTP may listen beyond loopback
    #[arg(long, requires = "url", conflicts_with = "tls_cert")]
    pub behind_proxy: bool,
}

impl Listen {
    /// Refuses an address at which keys would cross a network in the clear.
    pub(crate) fn socket(&self) -> Result<SocketAddr> {
        let typed = self.listen.as_deref().unwrap_or(DEFAULT_LISTEN);
        let found = typed.to_socket_addrs().ok().and_then(|mut found| found.next());
        let Some(socket) = found else {
            let error = Code::Invalid.because(format!("{typed:?} is no address to listen on"));
            return Err(error.hint("It has the form HOST:PORT, such as 127.0.0.1:7433."));
        };
        if !socket.ip().is_loopback() && self.tls_cert.is_none() && !self.behind_proxy {
            return Err(Code::Denied
                .because(format!("{socket} is not loopback, and keys would travel in the clear"))
                .hint(
                    "Pass --tls-cert and --tls-key, or --behind-proxy if a proxy provides TLS.",
                ));
        }
        if socket.ip().is_unspecified() && self.url.is_none() {
            return Err(Code::Invalid
                .because(format!("{socket} does not say by which name the server is reached"))
                .hint("Pass that as --url, such as https://wakeline.example.com:7433."));
        }
        Ok(socket)
    }
}

pub struct Address {
    public: Url,
    origin: String,
    /// What this process itself speaks. Behind a proxy it is not that of `public`.
    scheme: &'static str,
    pub port: u16,
}

impl Address {
    pub fn new(listen: &Listen, bound: SocketAddr) -> Result<Address> {
        let scheme = if listen.tls_cert.is_some() { "https" } else { "http" };
        let public = match &listen.url {
            Some(url) if url.scheme() != "https" || url.path() != "/" => {
                let cause = "--url is https:// and a host, with a port if need be, and no path";
                return Err(Code::Invalid.because(cause));
            }
            Some(url) => url.clone(),
            None => Url::parse(&format!("{scheme}://{bound}"))
                .map_err(|cause| Code::Invalid.because(format!("{bound}: {cause}")))?,
        };
        let origin = public.origin().ascii_serialization();
        Ok(Address { public, origin, scheme, port: bound.port() })
    }

    pub fn origin(&self) -> &str {
        &self.origin
    }

    /// Loopback is taken under any of its names and ports, since a tunnel or a proxy changes those.
    fn check(&self, headers: &HeaderMap) -> Result<()> {
        let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
        let sent_to = Url::parse(&format!("{}://{}", self.scheme, host.unwrap_or_default())).ok();
        let Some(sent_to) =
            sent_to.filter(|url| is_loopback(url) || url.host() == self.public.host())
        else {
            return Err(Code::Denied
                .because("this server does not answer to that host name")
                .hint("Start it with --url, to name the address that people and agents use."));
        };
        let Some(origin) = headers.get(header::ORIGIN) else { return Ok(()) };
        let is_by_loopback =
            is_loopback(&sent_to) && *origin == sent_to.origin().ascii_serialization();
        if is_by_loopback || *origin == self.origin {
            return Ok(());
        }
        Err(Code::Denied.because("this server takes no request from another site's page"))
    }
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// The outermost layer of every route.
pub async fn guard(State(served): State<Arc<Served>>, request: Request, next: Next) -> Response {
    let mut response = match served.address.check(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(error) => Refusal::from(error).into_response(),
    };
    let headers = response.headers_mut();
    for (name, value) in PROTECTIONS {
        headers.insert(name, HeaderValue::from_static(value));
    }
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}
