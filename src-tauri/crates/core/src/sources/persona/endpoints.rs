//! Where a question may go, and with which key. The operator decides both; a manifest decides neither.

use std::path::Path;

use wakeline_model::{ApiKey, Endpoint, Roots};

use crate::kernel::prelude::*;

const CERTIFICATES_BYTES: u64 = 4 * 1024 * 1024;

/// `[[endpoints]]` in the config.
#[derive(Default, Deserialize)]
pub(super) struct EndpointKeys(Vec<EndpointKey>);

#[derive(Deserialize)]
struct EndpointKey {
    url: String,
    key: Option<String>,
    key_env: Option<String>,
}

impl Setting for EndpointKeys {
    const KEY: &str = "endpoints";

    fn check(&self) -> Result<()> {
        for entry in &self.0 {
            let url = parse("url", &entry.url)?;
            if entry.key.is_some() && entry.key_env.is_some() {
                return Err(Code::Invalid.because(format!("{url} has both key and key_env")));
            }
        }
        Ok(())
    }
}

pub(super) fn parse(what: &str, url: &str) -> Result<Endpoint> {
    url.parse().map_err(|fault| Code::Invalid.because(format!("{what} {fault}")))
}

/// The key that the config ties to exactly this endpoint.
pub(super) fn key_for(call: &Call, endpoint: &Endpoint) -> Result<Option<ApiKey>> {
    let EndpointKeys(entries) = call.setting()?;
    let entry = entries.into_iter().find(|entry| entry.url.parse().as_ref() == Ok(endpoint));
    let key = match entry {
        Some(EndpointKey { key: Some(key), .. }) => key,
        Some(EndpointKey { key_env: Some(name), .. }) => {
            call.app.host().variable(&name).ok_or_else(|| {
                Code::Invalid.because(format!(
                    "the key for {endpoint} is to come from {name}, which is not set"
                ))
            })?
        }
        _ => return Ok(None),
    };
    key.parse()
        .map(Some)
        .map_err(|fault| Code::Invalid.because(format!("the key for {endpoint} {fault}")))
}

/// The authorities in `SSL_CERT_FILE`, if that is set and the endpoint needs any.
pub(super) fn roots_for(call: &Call, endpoint: &Endpoint) -> Result<Option<Roots>> {
    const VARIABLE: &str = "SSL_CERT_FILE";
    let path = call.app.host().variable(VARIABLE).unwrap_or_default();
    if path.is_empty() || !endpoint.is_https() {
        return Ok(None);
    }
    let pem = text::read_file(Path::new(&path), CERTIFICATES_BYTES)
        .map_err(|error| error.within(VARIABLE))?;
    let roots = Roots::from_pem(pem.as_bytes())
        .map_err(|fault| Code::Invalid.because(format!("{path} {fault}")).within(VARIABLE))?;
    Ok(Some(roots))
}

pub(super) fn is_approved(reader: &Reader, endpoint: &Endpoint) -> Result<bool> {
    if endpoint.is_loopback() {
        return Ok(true);
    }
    let approved = "SELECT 1 FROM view.approved_endpoints WHERE endpoint = ?1";
    reader.exists(approved, [endpoint_hmac(reader, endpoint)])
}

pub(super) fn expect_approved(reader: &Reader, endpoint: &Endpoint) -> Result<()> {
    if is_approved(reader, endpoint)? {
        return Ok(());
    }
    let error = Code::Denied
        .because(format!("{endpoint} is not on loopback, and the operator has not approved it"));
    Err(error
        .hint("If the allowlisted files may be sent there, run `wakeline persona approve URL`."))
}

fn endpoint_hmac(reader: &Reader, endpoint: &Endpoint) -> String {
    reader.keyed("endpoint", &[&endpoint.to_string()])
}

#[derive(Serialize, Deserialize)]
pub(super) struct EndpointDecided {
    endpoint: String,
    approved: bool,
}

impl Kind for EndpointDecided {
    const NAME: &str = "endpoint.decided";
    type Subject = Id;
    type Body = Text;

    fn tell(entry: &Entry<Self>, _: &Reader) -> Result<Told> {
        let verb =
            if entry.refs.approved { "approved the endpoint" } else { "revoked the endpoint" };
        Told::new(verb, entry.text(|body| &body.text))
    }
}

pub(super) fn fold(fold: &Fold, event: &Event) -> Result<()> {
    if let Some(Entry { refs, .. }) = event.decode::<EndpointDecided>()? {
        let approve = "INSERT OR IGNORE INTO view.approved_endpoints (endpoint) VALUES (?1)";
        let revoke = "DELETE FROM view.approved_endpoints WHERE endpoint = ?1";
        fold.execute(if refs.approved { approve } else { revoke }, [refs.endpoint])?;
    }
    Ok(())
}

/// Let personas send their allowlisted files to an endpoint that is not on loopback
#[derive(Args, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ApproveEndpoint {
    /// The endpoint, as the manifest has it
    pub url: String,
    /// Take the approval back
    #[arg(long)]
    #[serde(default)]
    pub revoke: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct EndpointApproval {
    pub endpoint: String,
    /// Always true on loopback.
    pub approved: bool,
}

impl Operation for ApproveEndpoint {
    const NAME: &str = "persona.approve";
    const ACCESS: Access = Access::Operator;
    const EXAMPLE: &str = "persona approve https://models.example.com/v1";
    type Data = EndpointApproval;

    fn run(self, call: &Call) -> Result<EndpointApproval> {
        let endpoint = parse("the endpoint", &self.url)?;
        call.write(|writer| {
            if !endpoint.is_loopback() && is_approved(writer, &endpoint)? == self.revoke {
                let refs = EndpointDecided {
                    endpoint: endpoint_hmac(writer, &endpoint),
                    approved: !self.revoke,
                };
                writer.append(Draft::new(
                    &Id::team(),
                    refs,
                    Text { text: endpoint.to_string() },
                ))?;
            }
            Ok(EndpointApproval {
                endpoint: endpoint.to_string(),
                approved: is_approved(writer, &endpoint)?,
            })
        })
    }
}
