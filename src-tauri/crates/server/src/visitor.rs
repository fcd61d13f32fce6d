//! Whoever sent a request with a valid key, and the only way from there to the home.

use std::sync::Arc;

use serde_json::Value;
use wakeline_core::kernel::{AccessKey, KeyScope};
use wakeline_core::{Caller, Progress, Receipt, Result, Wakeline};

use crate::policy;
use crate::served::Served;

#[derive(Clone)]
pub struct Visitor {
    pub key: AccessKey,
    /// Whether it came with a browser's session, and not with the key itself.
    pub is_browser: bool,
    pub(crate) served: Arc<Served>,
}

impl Visitor {
    /// Who the key is when it brings no token.
    pub fn caller(&self) -> Caller {
        match self.key.scope {
            KeyScope::Operator => Caller::Operator,
            KeyScope::Viewer | KeyScope::Agent => Caller::Guest,
        }
    }

    /// Runs an operation, if it is open to this key.
    pub async fn call(
        &self,
        caller: Caller,
        operation: String,
        request: Value,
        progress: Progress,
    ) -> Result<Receipt> {
        policy::admit(self.key.scope, &operation, &request)?;
        self.with(move |app| app.dispatch(&caller, &operation, request, &progress)).await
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
