//! TLS to a proxy that stands before a server, with verified certificates.

use std::io;
use std::path::Path;
use std::pin::Pin;
use std::sync::{Arc, OnceLock};
use std::task::{Context, Poll, Waker, ready};

use ggzbot_formats::text_file;
use rustls_platform_verifier::Verifier;
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::TcpStream;
use tokio_rustls::client::TlsStream;
use tokio_rustls::rustls::client::danger::{
    HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier,
};
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use tokio_rustls::rustls::server::ParsedCertificate;
use tokio_rustls::rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme,
};
use tokio_rustls::{TlsConnector, rustls};

use crate::runtime::link::{self, Link, Socket};

const LARGEST_CA_FILE: usize = 4 << 20;

/// Which certificate authorities are trusted: the system's, and those of a file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trust {
    extra_roots: Arc<[CertificateDer<'static>]>,
    /// The system's store is read at the first connection, and once.
    config: Arc<OnceLock<Result<Arc<ClientConfig>, rustls::Error>>>,
}

impl PartialEq for Trust {
    fn eq(&self, other: &Self) -> bool {
        self.extra_roots == other.extra_roots
    }
}

impl Trust {
    pub(crate) fn with_ca_file(path: &Path) -> io::Result<Self> {
        let text = text_file::read(path, LARGEST_CA_FILE)?;
        let lines: Vec<&str> = text.lines().map(str::trim).collect();
        let pem = lines.join("\n");
        let roots = CertificateDer::pem_slice_iter(pem.as_bytes()).collect::<Result<Vec<_>, _>>();
        let roots = roots.map_err(|error| io::Error::other(format!("bad PEM: {error}")))?;
        match RootCertStore::empty().add_parsable_certificates(roots.iter().cloned()) {
            (1.., 0) => Ok(Self { extra_roots: roots.into(), config: Arc::default() }),
            (_, 0) => Err(io::Error::other("it holds no certificate in PEM form")),
            _ => Err(io::Error::other("one of its certificates is damaged")),
        }
    }

    fn client_config(&self) -> Result<Arc<ClientConfig>, rustls::Error> {
        let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
        let roots = self.extra_roots.clone();
        let system = Verifier::new_with_extra_roots(roots.iter().cloned(), provider.clone())?;
        let builder = ClientConfig::builder_with_provider(provider);
        let builder = builder.with_safe_default_protocol_versions()?.dangerous();
        let verifier = Arc::new(WithSelfSigned { system, roots });
        Ok(Arc::new(builder.with_custom_certificate_verifier(verifier).with_no_client_auth()))
    }

    /// Nothing is sent over `stream` unless the peer proves to be `host`.
    pub(crate) async fn connect(&self, host: &str, stream: TcpStream) -> io::Result<Link> {
        let config = self.config.get_or_init(|| self.client_config()).clone();
        let connector = TlsConnector::from(config.map_err(io::Error::other)?);
        let name = ServerName::try_from(host.to_owned()).map_err(io::Error::other)?;
        link::tune(&socket2::SockRef::from(&stream))?;
        Ok(Link::over(connector.connect(name, stream).await?))
    }
}

/// The cause, if it is TLS that has failed and not the network.
pub(crate) fn cause(error: &io::Error) -> Option<&rustls::Error> {
    error.get_ref()?.downcast_ref()
}

/// The system's verifier, which also takes a server's self-signed certificate from the file.
/// `openssl req -x509` marks such a one as an authority, and webpki allows no server that mark.
#[derive(Debug)]
struct WithSelfSigned {
    system: Verifier,
    roots: Arc<[CertificateDer<'static>]>,
}

impl ServerCertVerifier for WithSelfSigned {
    fn verify_server_cert(
        &self,
        own: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        match self.system.verify_server_cert(own, chain, name, ocsp, now) {
            // webpki finds this only after it has checked the dates.
            Err(rustls::Error::InvalidCertificate(CertificateError::Other(other)))
                if other.0.downcast_ref() == Some(&webpki::Error::CaUsedAsEndEntity) =>
            {
                if !self.roots.iter().any(|root| root == own) {
                    return Err(CertificateError::UnknownIssuer.into());
                }
                rustls::client::verify_server_name(&ParsedCertificate::try_from(own)?, name)?;
                Ok(ServerCertVerified::assertion())
            }
            verdict => verdict,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.system.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.system.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.system.supported_verify_schemes()
    }
}

impl Socket for TlsStream<TcpStream> {
    fn poll_read(&mut self, context: &mut Context<'_>, into: &mut [u8]) -> Poll<io::Result<usize>> {
        // Records that TCP could not take at once go out here. Reading reports a break.
        let _ = Pin::new(&mut *self).poll_flush(context);
        let mut buffer = ReadBuf::new(into);
        ready!(AsyncRead::poll_read(Pin::new(&mut *self), context, &mut buffer))?;
        link::acknowledge_at_once(self.get_ref().0);
        Poll::Ready(Ok(buffer.filled().len()))
    }

    fn try_write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match Pin::new(self).poll_write(&mut Context::from_waker(Waker::noop()), bytes) {
            Poll::Ready(written) => written,
            Poll::Pending => Err(io::ErrorKind::WouldBlock.into()),
        }
    }

    fn poll_writable(&mut self, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(self).poll_flush(context)
    }
}
