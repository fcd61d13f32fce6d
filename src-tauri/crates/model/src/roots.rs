//! The certificate authorities that an operator trusts in place of the built-in ones.

use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};

#[derive(Clone, Debug)]
pub struct Roots(RootCerts);

#[derive(Debug, thiserror::Error)]
#[error("is not a file of PEM certificates")]
pub struct InvalidRoots;

impl Roots {
    pub fn from_pem(pem: &[u8]) -> Result<Roots, InvalidRoots> {
        let mut certificates = Vec::new();
        for item in parse_pem(pem) {
            if let PemItem::Certificate(certificate) = item.map_err(|_| InvalidRoots)? {
                certificates.push(certificate);
            }
        }
        if certificates.is_empty() {
            return Err(InvalidRoots);
        }
        Ok(Roots(RootCerts::new_with_certs(&certificates)))
    }

    pub(crate) fn tls_config(&self) -> TlsConfig {
        TlsConfig::builder().root_certs(self.0.clone()).build()
    }
}
