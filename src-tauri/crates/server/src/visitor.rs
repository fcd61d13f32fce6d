//! Whoever sent a request with a valid key, and the only way from there to the home.

use std::sync::Arc;
use std::time::Instant;

use serde_json::Value;
use wakeline_core::kernel::{AccessKey, KeyScope};
use wakeline_core::runs::agents::{Answer, Claimant, Report};
use wakeline_core::{Caller, Progress, Receipt, Result, Wakeline};

use crate::policy;
use crate::served::Served;

#[derive(Clone)]
pub struct Visitor {
    pub key: AccessKey,
    /// Whether it came with a browser's session, and not with the key itself.
    pub(crate) is_browser: bool,
    pub(crate) served: Arc<Served>,
}

/// Who a request asks to act as. Its key has the last word.
pub enum Acting {
    /// The operator for an operator's key, and else nobody.
    AsKey,
    Token(String),
    Claimed(Claimant),
}

impl Visitor {
    /// Runs an operation, if it is open to this key.
    pub async fn call(
        &self,
        acting: Acting,
        operation: String,
        request: Value,
        progress: Progress,
    ) -> Result<Receipt> {
        self.operate(acting, operation, request, move |app, caller, operation, request| {
            app.dispatch(caller, operation, request, &progress)
        })
        .await
    }

    /// Hears of a run on this key's machine.
    pub async fn report(&self, report: Report, progress: Progress) -> Result<Answer> {
        self.served.reporter.hear(self.key.clone(), report, progress).await
    }

    pub(crate) async fn operate<T: Send + 'static>(
        &self,
        acting: Acting,
        operation: String,
        mut request: Value,
        run: impl FnOnce(&Wakeline, &Caller, &str, Value) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        policy::admit(self.key.scope, &operation, &request)?;
        let _turn = self.served.operating.acquire().await;
        let began = Instant::now();
        let key = self.key.clone();
        let running = self.with(move |app| {
            let caller = match acting {
                Acting::AsKey if key.scope == KeyScope::Operator => Caller::Operator,
                Acting::AsKey => Caller::Guest,
                Acting::Token(token) => Caller::Token(token),
                Acting::Claimed(claimant) => {
                    claimant.caller(app, &key, &operation, &mut request)?
                }
            };
            run(app, &caller, &operation, request)
        });
        let outcome = running.await;
        if self.key.scope != KeyScope::Agent {
            self.served.changes.count_reading(began.elapsed());
        }
        outcome
    }

    pub(crate) fn is_operators_browser(&self) -> bool {
        self.is_browser && self.key.scope == KeyScope::Operator
    }

    /// Lends `work` a connection that is held to this key.
    pub(crate) async fn with<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Wakeline) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let key = self.key.clone();
        self.served.with(move |app| app.under_key(&key, || work(app))).await
    }
}
