use std::io;
use std::sync::Arc;

use gx_core::host::Fingerprint;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, ExtendedKeyUsagePurpose, IsCa, KeyPair};
use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer};
use rustls::server::WebPkiClientVerifier;

/// A fresh certificate for a [`StandIn`](super::StandIn), and the fresh root that vouches for it.
#[derive(Debug, Clone)]
pub struct Identity {
    pem: String,
    /// The root that a client's certificate must come from, if it must have one.
    client_root: Option<String>,
    root_pem: String,
    certificate: CertificateDer<'static>,
    key: Vec<u8>,
}

impl Identity {
    /// A certificate for these names and addresses.
    ///
    /// # Errors
    /// If a name cannot stand in a certificate.
    pub fn new(hosts: &[String]) -> io::Result<Self> {
        Self::issue(hosts, time_from_now(1)).map_err(io::Error::other)
    }

    /// As [`new`](Self::new), but the certificate has expired.
    ///
    /// # Errors
    /// As for `new`.
    pub fn expired(hosts: &[String]) -> io::Result<Self> {
        Self::issue(hosts, time_from_now(-1)).map_err(io::Error::other)
    }

    fn issue(hosts: &[String], expiry: std::time::SystemTime) -> Result<Self, rcgen::Error> {
        let mut root = CertificateParams::default();
        root.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        root.distinguished_name.push(DnType::CommonName, format!("gx stand-in root {:016x}", fastrand::u64(..)));
        let root = CertifiedIssuer::self_signed(root, KeyPair::generate()?)?;
        let (mut leaf, key) = (CertificateParams::new(hosts)?, KeyPair::generate()?);
        // Apple's verifier wants the purpose stated, and a short life.
        leaf.extended_key_usages.extend([ExtendedKeyUsagePurpose::ServerAuth, ExtendedKeyUsagePurpose::ClientAuth]);
        (leaf.not_before, leaf.not_after) = (time_from_now(-2).into(), expiry.into());
        let leaf = leaf.signed_by(&key, &root)?;
        let pem = leaf.pem() + &key.serialize_pem();
        Ok(Self { pem, client_root: None, root_pem: root.pem(), certificate: leaf.into(), key: key.serialize_der() })
    }

    /// Makes a stand-in with this identity refuse any client that does not show `client`.
    #[must_use]
    pub fn requiring_client(self, client: &Self) -> Self {
        Self { client_root: Some(client.root_pem.clone()), ..self }
    }

    /// The certificate and its private key, for [`ClientBuilder::identity`](crate::ClientBuilder::identity).
    pub fn pem(&self) -> String {
        self.pem.clone()
    }

    /// The root, for [`ClientBuilder::root_certificates`](crate::ClientBuilder::root_certificates) or `--cacert`.
    pub fn root_pem(&self) -> &str {
        &self.root_pem
    }

    /// The certificate's fingerprint, as `network.trust` takes it.
    pub fn fingerprint(&self) -> Fingerprint {
        crate::egress::fingerprint(&self.certificate)
    }

    pub(super) fn server_config(&self, http2: bool) -> Result<ServerConfig, Box<dyn std::error::Error + Send + Sync>> {
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let builder =
            ServerConfig::builder_with_provider(Arc::clone(&provider)).with_safe_default_protocol_versions()?;
        let key = PrivatePkcs8KeyDer::from(self.key.clone()).into();
        let builder = match &self.client_root {
            Some(root) => {
                let mut roots = rustls::RootCertStore::empty();
                roots.add(CertificateDer::from_pem_slice(root.as_bytes())?)?;
                builder.with_client_cert_verifier(
                    WebPkiClientVerifier::builder_with_provider(roots.into(), provider).build()?,
                )
            }
            None => builder.with_no_client_auth(),
        };
        let mut config = builder.with_single_cert(vec![self.certificate.clone()], key)?;
        config.alpn_protocols = crate::egress::protocols(http2);
        Ok(config)
    }
}

fn time_from_now(days: i32) -> std::time::SystemTime {
    let (now, span) = (std::time::SystemTime::now(), std::time::Duration::from_hours(24) * days.unsigned_abs());
    if days < 0 { now - span } else { now + span }
}
