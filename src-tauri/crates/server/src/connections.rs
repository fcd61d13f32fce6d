//! Accepts connections, with or without TLS, and limits how many there are and how long they idle.

use std::net::IpAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::{HeaderValue, header};
use axum::response::IntoResponse;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::aws_lc_rs;
use tokio_rustls::rustls::pki_types::pem::{self, PemObject};
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use wakeline_core::{Code, Error, Result};

use crate::address::Listen;
use crate::refusal::Refusal;

/// With those that are being refused and the home's own, this stays below the usual limit of 1,024 open files.
const CONNECTION_LIMIT: usize = 768;
/// So many more are told why they are refused. Any further one is just closed.
const REFUSAL_LIMIT: usize = 64;
/// For a TLS handshake, and for the headers of a connection's next request.
const PATIENCE: Duration = Duration::from_secs(10);
/// The most bytes in a request's headers.
const HEADERS_LIMIT: usize = 64 << 10;

/// The address that a request came from, among its extensions.
#[derive(Clone, Copy)]
pub struct Sender(pub IpAddr);

pub fn tls(listen: &Listen) -> Result<Option<TlsAcceptor>> {
    let (Some(chain), Some(key)) = (&listen.tls_cert, &listen.tls_key) else { return Ok(None) };
    let certificates = CertificateDer::pem_file_iter(chain)
        .and_then(Iterator::collect)
        .map_err(unreadable(chain))?;
    let private_key = PrivateKeyDer::from_pem_file(key).map_err(unreadable(key))?;
    let config = ServerConfig::builder_with_provider(Arc::new(aws_lc_rs::default_provider()))
        .with_safe_default_protocol_versions()
        .and_then(|config| config.with_no_client_auth().with_single_cert(certificates, private_key))
        .map_err(|cause| Code::Invalid.because(format!("TLS cannot be set up: {cause}")))?;
    Ok(Some(TlsAcceptor::from(Arc::new(config))))
}

fn unreadable(file: &Path) -> impl Fn(pem::Error) -> Error {
    move |cause| match cause {
        pem::Error::Io(cause) => Error::file(file)(cause),
        // The library's own words could quote a line of the private key.
        _ => Code::Invalid.because("this is not the PEM that TLS needs").within(file.display()),
    }
}

pub async fn accept(listener: TcpListener, tls: Option<TlsAcceptor>, routes: Router) {
    let places = Arc::new(Semaphore::new(CONNECTION_LIMIT));
    let refusals = Arc::new(Semaphore::new(REFUSAL_LIMIT));
    let refusing = Router::new().fallback(async || {
        let cause = format!("the server has its limit of {CONNECTION_LIMIT} connections");
        let close = [(header::CONNECTION, HeaderValue::from_static("close"))];
        (close, Refusal::from(Code::Unavailable.because(cause))).into_response()
    });
    loop {
        let (stream, address) = match listener.accept().await {
            Ok(accepted) => accepted,
            Err(cause) => {
                tracing::warn!("a connection was not accepted: {cause}");
                sleep(Duration::from_millis(100)).await;
                continue;
            }
        };
        let (place, routes) = if let Ok(place) = places.clone().try_acquire_owned() {
            (place, routes.clone())
        } else if let Ok(place) = refusals.clone().try_acquire_owned() {
            (place, refusing.clone())
        } else {
            continue;
        };
        let tls = tls.clone();
        tokio::spawn(async move {
            if let Err(cause) = attend(stream, tls, Sender(address.ip()), routes).await {
                tracing::debug!("the connection of {address} has ended: {cause}");
            }
            drop(place);
        });
    }
}

async fn attend(
    stream: TcpStream,
    tls: Option<TlsAcceptor>,
    sender: Sender,
    routes: Router,
) -> std::io::Result<()> {
    stream.set_nodelay(true)?;
    match tls {
        Some(tls) => converse(timeout(PATIENCE, tls.accept(stream)).await??, sender, routes).await,
        None => converse(stream, sender, routes).await,
    }
}

async fn converse(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    sender: Sender,
    routes: Router,
) -> std::io::Result<()> {
    let routes = TowerToHyperService::new(routes);
    let service = service_fn(move |mut request: hyper::Request<Incoming>| {
        request.extensions_mut().insert(sender);
        routes.call(request)
    });
    http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(PATIENCE)
        .max_buf_size(HEADERS_LIMIT)
        .serve_connection(TokioIo::new(stream), service)
        .await
        .map_err(std::io::Error::other)
}
