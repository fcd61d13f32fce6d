//! Requests to a server. Whatever goes wrong comes back as an error like any other.

use std::path::Path;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use ureq::http::{Response, StatusCode};
use ureq::tls::{PemItem, RootCerts, TlsConfig};
use ureq::{Agent, Body, RequestBuilder, Timeout};
use wakeline_core::runs::agents::{Answer, Claimant, News, RemoteRun, Report};
use wakeline_core::{Code, Error, Result};
use wakeline_host::{Host, System};
use wakeline_server::{BODY_LIMIT, CLAIMANT_HEADER, TOKEN_HEADER};

use super::target::Target;

const ANSWER_LIMIT: u64 = 256 << 20;

#[derive(Clone)]
pub struct Client {
    target: Target,
    agent: Agent,
    patience: Duration,
}

impl Client {
    /// No request takes longer than `patience`, from looking up the name to the answer's last byte.
    pub fn new(target: Target, patience: Duration) -> Result<Client> {
        let mut config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            .user_agent(concat!("wakeline/", env!("CARGO_PKG_VERSION")));
        if target.is_loopback() {
            // A proxy would carry the key off this machine in the clear.
            config = config.proxy(None);
        }
        if let Some(file) = &target.authority {
            config = config.tls_config(TlsConfig::builder().root_certs(roots(file)?).build());
        }
        Ok(Client { target, agent: config.build().new_agent(), patience })
    }

    /// Takes the time since `asked_at` off the patience of its later requests.
    pub fn count_wait(&mut self, asked_at: Instant) {
        self.patience = self.patience.saturating_sub(asked_at.elapsed());
    }

    /// The body of the answer.
    pub fn post(&self, path: &str, headers: &[(&str, String)], body: &Value) -> Result<String> {
        let body = body.to_string();
        // The server would hang up on it, which looks like an outage.
        if body.len() > BODY_LIMIT {
            let cause = format!("a request may have at most {BODY_LIMIT} bytes");
            return Err(Code::TooLarge.because(cause));
        }
        let mut request = self
            .prepare(self.agent.post(format!("{}{path}", self.target.url)))?
            .content_type("application/json");
        for (name, value) in headers {
            request = request.header(*name, value);
        }
        self.read(request.send(body))
    }

    pub fn get(&self, path: &str) -> Result<Value> {
        let request = self.prepare(self.agent.get(format!("{}{path}", self.target.url)))?;
        self.parse(&self.read(request.call())?)
    }

    pub fn report(&self, report: &Report) -> Result<Answer> {
        self.parse(&self.post("/runs", &[], &json!(report))?)
    }

    /// The same, for what may have to be abridged.
    pub fn report_to_fit(&self, report: &mut Report) -> Result<Answer> {
        match self.report(report) {
            Err(error) if error.code == Code::TooLarge => {
                report.abridge();
                self.report(report)
            }
            // A firewall may object to one report's text, which must not hold up all the others.
            Err(error) if is_barred(&error) && self.get("/session").is_ok() => {
                Err(Code::Denied.because(format!("{error} to this report alone")))
            }
            answered => answered,
        }
    }

    /// For what can be read again here, so that a refusal loses nothing. It fails only in an outage.
    pub fn tell(&self, run: &RemoteRun, news: News) -> Result<Answer> {
        match self.report_to_fit(&mut Report::now(run.clone(), System.now().into(), news)) {
            Err(error) if error.code == Code::Unavailable => Err(error),
            answered => Ok(answered.unwrap_or_default()),
        }
    }

    fn prepare<B>(&self, request: RequestBuilder<B>) -> Result<RequestBuilder<B>> {
        if self.patience.is_zero() {
            return Err(self.no_answer(&ureq::Error::Timeout(Timeout::Global)));
        }
        let request = request.header("authorization", format!("Bearer {}", self.target.key));
        Ok(request.config().timeout_global(Some(self.patience)).build())
    }

    fn read(&self, answered: Result<Response<Body>, ureq::Error>) -> Result<String> {
        let mut response = answered.map_err(|cause| self.no_answer(&cause))?;
        let text = response.body_mut().with_config().limit(ANSWER_LIMIT).read_to_string();
        let text = text.map_err(|cause| self.no_answer(&cause))?;
        if response.status().is_success() {
            return Ok(text);
        }
        let mut refusal: Value = serde_json::from_str(&text).unwrap_or_default();
        let error = refusal.get_mut("error").map(Value::take).unwrap_or_default();
        Err(serde_json::from_value(error).unwrap_or_else(|_| match response.status() {
            // A proxy may have a lower limit. As an outage, this would hold up all that is queued behind it.
            StatusCode::PAYLOAD_TOO_LARGE => {
                Code::TooLarge.because(format!("{} takes no request so large", self.target.url))
            }
            status => self.foreign(status).details(json!({"status": status.as_u16()})),
        }))
    }

    pub fn json(&self, path: &str, headers: &[(&str, String)], body: &Value) -> Result<Value> {
        self.parse(&self.post(path, headers, body)?)
    }

    fn parse<T: DeserializeOwned>(&self, text: &str) -> Result<T> {
        serde_json::from_str(text).map_err(|_| self.foreign("something that no Wakeline would"))
    }

    fn no_answer(&self, cause: &ureq::Error) -> Error {
        let hint = match cause {
            ureq::Error::Timeout(_) => "If it was a write, it may have been stored all the same.",
            // What `openssl req -x509` makes by default.
            _ if cause.to_string().contains("CaUsedAsEndEntity") => {
                "The server's certificate is an authority's. Make it again with \
                 `-addext basicConstraints=CA:FALSE`."
            }
            _ => {
                "Check that the server runs there. WAKELINE_CA names a private certificate authority."
            }
        };
        Code::Unavailable.because(format!("{} did not answer: {cause}", self.target.url)).hint(hint)
    }

    /// As a proxy answers whose server is down.
    fn foreign(&self, answer: impl std::fmt::Display) -> Error {
        Code::Unavailable.because(format!("{} answered {answer}", self.target.url))
    }
}

/// Whether something between here and the server refused a request, and did not ask for patience.
fn is_barred(error: &Error) -> bool {
    let status = error.details.as_ref().and_then(|details| details["status"].as_u64());
    error.code == Code::Unavailable && matches!(status, Some(400 | 403 | 406))
}

/// Tells the server who is calling.
pub fn identity_header(token: Option<&str>, claimant: &Claimant) -> (&'static str, String) {
    match token {
        Some(token) => (TOKEN_HEADER, token.trim().to_owned()),
        None => (CLAIMANT_HEADER, hex::encode(json!(claimant).to_string())),
    }
}

fn roots(file: &Path) -> Result<RootCerts> {
    let pem = std::fs::read(file).map_err(Error::file(file))?;
    let mut certificates = Vec::new();
    for item in ureq::tls::parse_pem(&pem).map_while(std::result::Result::ok) {
        if let PemItem::Certificate(certificate) = item {
            certificates.push(certificate);
        }
    }
    if certificates.is_empty() {
        return Err(Code::Invalid.because("it holds no certificate in PEM").within(file.display()));
    }
    Ok(RootCerts::new_with_certs(&certificates))
}
