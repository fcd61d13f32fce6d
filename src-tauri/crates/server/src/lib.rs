//! Serves one home over HTTP: its operations, its cockpit and word of each change.
//!
//! A request passes `address`, which checks where it was sent, and then `admission`, which finds its
//! key. From there on it is a [`Visitor`], who can run only what `policy` has opened to that key's scope.

mod address;
mod admission;
mod api;
mod attempts;
mod changes;
mod connections;
mod pages;
mod permissions;
mod policy;
mod refusal;
mod reporter;
mod served;
mod sessions;
mod visitor;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use address::{Listen, is_loopback};
pub use api::{CLAIMANT_HEADER, Render, TOKEN_HEADER};
use axum::Router;
use axum::middleware::from_fn_with_state;
use axum::routing::{get, post};
pub use policy::is_open_to_any;
pub use refusal::Refusal;
use tokio::net::TcpListener;
use tokio_rustls::TlsAcceptor;
pub use visitor::{Acting, Visitor};
use wakeline_core::{Code, Result};

use crate::address::Address;
use crate::served::Served;

/// The most bytes in a request's body. It holds the longest text, however that is escaped.
pub const BODY_LIMIT: usize = 2 << 20;

/// A server that has its port, and answers once it is run.
pub struct Server {
    listener: TcpListener,
    tls: Option<TlsAcceptor>,
    served: Arc<Served>,
}

impl Server {
    /// It needs a Tokio runtime.
    pub async fn bind(home: PathBuf, listen: &Listen, render: Render) -> Result<Server> {
        let socket = listen.socket()?;
        let tls = connections::tls(listen)?;
        let unusable = |cause: std::io::Error| {
            let error = Code::Unavailable.because(format!("cannot listen on {socket}: {cause}"));
            error.hint("Choose another address with --listen.")
        };
        let listener = TcpListener::bind(socket).await.map_err(unusable)?;
        let address = Address::new(listen, listener.local_addr().map_err(unusable)?)?;
        let served = Arc::new(Served::open(home, address, render)?);
        Ok(Server { listener, tls, served })
    }

    /// Where others reach it, with no slash at its end.
    pub fn url(&self) -> &str {
        self.served.address.origin()
    }

    /// Answers until it is dropped. The routes of `more` are for visitors with a key too, and find
    /// their [`Visitor`] among a request's extensions.
    pub async fn run(self, more: Router) {
        let served = self.served;
        let with_key = Router::new()
            .route("/api/{operation}", post(api::call))
            .route("/changes", get(changes::stream))
            .route("/session", get(sessions::show).post(sessions::begin).delete(sessions::end))
            .route("/runs", post(api::report))
            .route("/asking", post(permissions::ask))
            .route("/asking/{id}", get(permissions::poll).post(permissions::confirm))
            .route("/permissions", get(permissions::list))
            .route("/permissions/{id}", post(permissions::answer))
            .merge(more)
            .layer(from_fn_with_state(served.clone(), admission::admit));
        let routes = Router::new()
            .route("/health", get(api::health))
            .fallback(pages::page)
            .with_state(served.clone())
            .merge(with_key)
            .layer(from_fn_with_state(served, address::guard));
        connections::accept(self.listener, self.tls, routes).await;
    }
}

/// Nothing behind this crate's locks can be left half changed, so a panic elsewhere does not spoil it.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
