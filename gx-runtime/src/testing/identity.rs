use std::io;
use std::sync::Arc;

use gx_core::host::Fingerprint;
use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, ExtendedKeyUsagePurpose, IsCa, KeyPair};
use rustls::ServerConfig;
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer};

/// A fresh certificate for a [`StandIn`](super::StandIn), and the fresh root that vouches for it.
#[derive(Debug, Clone)]
pub struct Identity {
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
        leaf.extended_key_usages.push(ExtendedKeyUsagePurpose::ServerAuth);
        (leaf.not_before, leaf.not_after) = (time_from_now(-2).into(), expiry.into());
        Ok(Self { root_pem: root.pem(), certificate: leaf.signed_by(&key, &root)?.into(), key: key.serialize_der() })
    }

    /// The root, for [`ClientBuilder::root_certificates`](crate::ClientBuilder::root_certificates) or `--cacert`.
    pub fn root_pem(&self) -> &str {
        &self.root_pem
    }

    /// The certificate's fingerprint, as `network.trust` takes it.
    pub fn fingerprint(&self) -> Fingerprint {
        crate::egress::fingerprint(&self.certificate)
    }

    pub(super) fn server_config(&self, http2: bool) -> Result<ServerConfig, rustls::Error> {
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let builder = ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
        let key = PrivatePkcs8KeyDer::from(self.key.clone()).into();
        let mut config = builder.with_no_client_auth().with_single_cert(vec![self.certificate.clone()], key)?;
        config.alpn_protocols = crate::egress::protocols(http2);
        Ok(config)
    }
}

fn time_from_now(days: i32) -> std::time::SystemTime {
    let (now, span) = (std::time::SystemTime::now(), std::time::Duration::from_hours(24) * days.unsigned_abs());
    if days < 0 { now - span } else { now + span }
}
