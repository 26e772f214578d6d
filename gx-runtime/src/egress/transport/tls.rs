//! Decides which certificates are accepted.

use std::fmt;
use std::sync::Arc;

use gx_core::host::Fingerprint;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{ResolvesClientCert, Resumption};
use rustls::crypto::{CryptoProvider, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::sign::CertifiedKey;
use rustls::{ClientConfig, DigitallySignedStruct, OtherError, SignatureScheme};

use super::proxy::{is_at_proxy, leave_proxy};

/// What makes a certificate good.
#[derive(Debug)]
pub(in crate::egress) enum Trust {
    /// It is this one, whatever its name, issuer or dates.
    Pin(Fingerprint),
    /// A root vouches for it. A stand-in is checked against the name of the host that it stands in for.
    Roots(Arc<dyn ServerCertVerifier>, Option<ServerName<'static>>),
}

/// The provider is passed by hand, because a process-wide default is the application's to set.
fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::aws_lc_rs::default_provider())
}

pub(in crate::egress) fn roots(
    extra: Vec<CertificateDer<'static>>,
) -> Result<Arc<dyn ServerCertVerifier>, rustls::Error> {
    Ok(Arc::new(rustls_platform_verifier::Verifier::new_with_extra_roots(extra, provider())?))
}

/// A client certificate with its private key, from PEM that holds both.
pub(in crate::egress) fn identity(pem: &[u8]) -> Result<Arc<CertifiedKey>, &'static str> {
    let chain: Vec<_> = CertificateDer::pem_slice_iter(pem).collect::<Result<_, _>>().unwrap_or_default();
    let key = PrivateKeyDer::from_pem_slice(pem).map_err(|_| "holds no unencrypted private key in PEM form")?;
    let identity = CertifiedKey::from_der(chain, key, &provider());
    identity.map(Arc::new).map_err(|_| "does not start with the certificate of its private key")
}

/// For connections that never speak TLS. reqwest would otherwise load the system's roots, and fail without any.
pub(in crate::egress) fn unused() -> Result<ClientConfig, rustls::Error> {
    let builder = ClientConfig::builder_with_provider(provider()).with_safe_default_protocol_versions()?;
    Ok(builder.with_root_certificates(rustls::RootCertStore::empty()).with_no_client_auth())
}

/// With `proxy_roots`, each connection first has a handshake with a proxy, which those vouch for.
pub(in crate::egress) fn config(
    trust: Trust,
    identity: Option<Arc<CertifiedKey>>,
    proxy_roots: Option<Arc<dyn ServerCertVerifier>>,
    http2: bool,
) -> Result<ClientConfig, rustls::Error> {
    let provider = provider();
    let has_proxy = proxy_roots.is_some();
    let verifier = Arc::new(Verifier { trust, proxy_roots, provider: Arc::clone(&provider) });
    let builder = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    let builder = builder.dangerous().with_custom_certificate_verifier(verifier);
    let mut config = match identity {
        Some(identity) => builder.with_client_cert_resolver(Arc::new(TargetIdentity(identity))),
        None => builder.with_no_client_auth(),
    };
    config.alpn_protocols = protocols(http2);
    if has_proxy {
        // A resumed handshake verifies nothing, so its end would go unseen.
        config.resumption = Resumption::disabled();
    }
    Ok(config)
}

pub(crate) fn protocols(http2: bool) -> Vec<Vec<u8>> {
    http2.then(|| b"h2".to_vec()).into_iter().chain([b"http/1.1".to_vec()]).collect()
}

pub(crate) fn fingerprint(certificate: &[u8]) -> Fingerprint {
    let digest = aws_lc_rs::digest::digest(&aws_lc_rs::digest::SHA256, certificate);
    Fingerprint(digest.as_ref().try_into().unwrap_or_default())
}

/// Why TLS failed, in words that say what to do.
pub(in crate::egress) fn explain(error: &rustls::Error) -> String {
    match error {
        rustls::Error::Other(OtherError(mismatch)) => mismatch.to_string(),
        rustls::Error::InvalidCertificate(rustls::CertificateError::UnknownIssuer) => {
            "no trusted root vouches for its certificate; pin it under network.trust, or give the client its root"
                .into()
        }
        other => other.to_string(),
    }
}

#[derive(Debug)]
struct PinMismatch(Fingerprint);

impl fmt::Display for PinMismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "its certificate is not the one in network.trust; the fingerprint seen was {}", self.0)
    }
}

impl std::error::Error for PinMismatch {}

/// A client certificate, which no proxy is shown.
#[derive(Debug)]
struct TargetIdentity(Arc<CertifiedKey>);

impl ResolvesClientCert for TargetIdentity {
    fn resolve(&self, _: &[&[u8]], _: &[SignatureScheme]) -> Option<Arc<CertifiedKey>> {
        (!is_at_proxy()).then(|| Arc::clone(&self.0))
    }

    fn has_certs(&self) -> bool {
        true
    }
}

#[derive(Debug)]
struct Verifier {
    trust: Trust,
    proxy_roots: Option<Arc<dyn ServerCertVerifier>>,
    provider: Arc<CryptoProvider>,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if let Some(roots) = self.proxy_roots.as_ref().filter(|_| is_at_proxy()) {
            return roots.verify_server_cert(leaf, intermediates, name, ocsp, now);
        }
        match &self.trust {
            Trust::Pin(pin) if *pin == fingerprint(leaf) => Ok(ServerCertVerified::assertion()),
            Trust::Pin(_) => Err(rustls::Error::Other(OtherError(Arc::new(PinMismatch(fingerprint(leaf)))))),
            Trust::Roots(roots, real_name) => {
                roots.verify_server_cert(leaf, intermediates, real_name.as_ref().unwrap_or(name), ocsp, now)
            }
        }
    }

    // A certificate is public. These two prove that the server holds its private key, and end its handshake.
    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        leave_proxy();
        verify_tls12_signature(message, certificate, signature, &self.provider.signature_verification_algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        leave_proxy();
        verify_tls13_signature(message, certificate, signature, &self.provider.signature_verification_algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}
