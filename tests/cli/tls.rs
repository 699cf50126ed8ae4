//! Both connections through a TLS proxy.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rcgen::{BasicConstraints, Certificate, CertificateParams, CertifiedIssuer, IsCa, KeyPair};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::aws_lc_rs;
use tokio_rustls::rustls::pki_types::PrivateKeyDer;

use crate::support::{Folder, Output, SOLO, config, serve};

fn parameters(name: &str, is_authority: bool) -> CertificateParams {
    let mut parameters = CertificateParams::new([name.to_owned()]).unwrap();
    parameters.distinguished_name.push(rcgen::DnType::CommonName, name);
    if is_authority {
        parameters.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    }
    parameters
}

/// Returns its address, and how many handshakes have succeeded.
fn proxy(server: &str, certificate: &Certificate, key: &KeyPair) -> (String, Arc<AtomicUsize>) {
    let key = PrivateKeyDer::Pkcs8(key.serialize_der().into());
    let builder = ServerConfig::builder_with_provider(aws_lc_rs::default_provider().into());
    let builder = builder.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
    let config = builder.with_single_cert(vec![certificate.der().clone()], key).unwrap();
    let (acceptor, count) = (TlsAcceptor::from(Arc::new(config)), Arc::<AtomicUsize>::default());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build().unwrap();
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let (port, server, own) =
        (listener.local_addr().unwrap().port(), server.to_owned(), count.clone());
    std::thread::spawn(move || {
        runtime.block_on(async {
            while let Ok((client, _)) = listener.accept().await {
                client.set_nodelay(true).unwrap();
                let Ok(mut client) = acceptor.accept(client).await else { continue };
                own.fetch_add(1, Ordering::SeqCst);
                let mut server = TcpStream::connect(&server).await.unwrap();
                server.set_nodelay(true).unwrap();
                tokio::spawn(async move {
                    tokio::io::copy_bidirectional(&mut client, &mut server).await
                });
            }
        });
    });
    (format!("tls://127.0.0.1:{port}"), count)
}

fn run(address: &str, authority: &str) -> Output {
    let key = if authority.is_empty() { "" } else { "ca_file = 'ca.pem'\n" };
    let text = key.to_owned() + &config(address, &[&format!("{SOLO}; strategy = 'static'")]);
    Folder::new().write("ca.pem", authority).write("bots.toml", text).run("run --games 1 --json")
}

#[test]
fn only_a_server_with_a_trusted_certificate_of_its_name_is_spoken_to() {
    let (_server, server) = serve();
    let [authority, other] = ["ca", "other"].map(|name| {
        CertifiedIssuer::self_signed(parameters(name, true), KeyPair::generate().unwrap()).unwrap()
    });
    let key = KeyPair::generate().unwrap();
    let signed = |parameters: CertificateParams| {
        proxy(&server, &parameters.signed_by(&key, &authority).unwrap(), &key)
    };
    let (address, handshakes) = signed(parameters("127.0.0.1", false));
    run(&address, "").failed(1, "`ca_file` adds one");
    run(&address, &other.pem()).failed(1, "`ca_file` adds one");
    run(&address, "no certificate").failed(2, "no certificate in PEM form");
    assert_eq!(handshakes.load(Ordering::SeqCst), 0);
    assert_eq!(run(&address, &authority.pem()).events("game_over").len(), 1);
    assert_eq!(handshakes.load(Ordering::SeqCst), 2);
    let folder = Folder::new();
    let words =
        format!("play othello --server {address} --ca-file ca.pem --name pat --host pat,bot:easy");
    let output = folder.write("ca.pem", authority.pem()).feed(&words, "d3\nquit\n");
    assert!(output.out.contains("plays d3"), "{output:?}");
    run(&signed(parameters("example.org", false)).0, &authority.pem())
        .failed(1, "not valid for name");
}

#[test]
fn a_self_signed_certificate_serves_if_it_is_in_the_file_valid_and_of_the_name() {
    let ((_server, server), key) = (serve(), KeyPair::generate().unwrap());
    let with = |parameters: CertificateParams| {
        let certificate = parameters.self_signed(&key).unwrap();
        (proxy(&server, &certificate, &key).0, certificate.pem())
    };
    let (address, own) = with(parameters("127.0.0.1", true));
    let output = run(&address, &own);
    assert!(output.events("game_over").len() == 1 && !output.err.contains("ERROR"), "{output:?}");
    let (misnamed, other) = with(parameters("example.org", true));
    run(&misnamed, &other).failed(1, "not valid for name");
    run(&address, &other).failed(1, "`ca_file` adds one");
    let mut expired = parameters("127.0.0.1", true);
    expired.not_after = rcgen::date_time_ymd(2001, 1, 1);
    let (address, own) = with(expired);
    run(&address, &own).failed(1, "expired");
}

#[test]
fn a_password_goes_to_another_machine_in_the_clear_only_if_that_is_asked_for() {
    let check = |key: &str, address| {
        let text = key.to_owned() + &config(address, &[&format!("{SOLO}; password_file = 'pw'")]);
        Folder::new().write("pw", "secret").write("bots.toml", text).run("check")
    };
    for address in ["ggz.invalid", "192.0.2.1:5688", "localhost.invalid"] {
        check("", address).failed(2, "in the clear");
        assert_eq!(check("allow_cleartext_password = true\n", address).status, 0);
    }
    for address in ["tls://ggz.invalid:5689", "localhost", "[::1]:5688", "127.0.0.2"] {
        assert_eq!(check("", address).status, 0, "{address}");
    }
}
