//! What a command can connect to. Every server here is the test's own.
#![cfg(target_os = "linux")]

use std::net::TcpListener;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener};

use serde_json::json;

use crate::Site;

/// A line that prints whether it reached `address`, which is Python.
pub fn probe(family: &str, address: &str) -> String {
    format!("python3 -c 'import socket as s; print(s.socket(s.{family}).connect_ex({address}) == 0)'")
}

/// A server on the machine's loopback, and a [`probe`] of it.
pub fn host_port() -> (TcpListener, String) {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let line = probe("AF_INET", &format!(r#"("127.0.0.1", {})"#, server.local_addr().unwrap().port()));
    (server, line)
}

#[test]
#[ignore = "needs bubblewrap"]
fn no_port_or_socket_of_the_machine_is_reached() {
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let [hidden, shown] = folders.each_ref().map(|folder| folder.path().join("socket"));
    let name = format!("hookbin-test-{}", std::process::id());
    let (_port, by_port) = host_port();
    let _sockets = [&hidden, &shown].map(|path| UnixListener::bind(path).unwrap());
    let _abstract = UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()).unwrap();

    let (open, site) = (Site::open(), Site::new().with("readable", json!([folders[1].path()])));
    let sockets = [format!("{hidden:?}"), format!("{shown:?}"), format!(r#""\0{name}""#)];
    for line in sockets.iter().map(|address| probe("AF_UNIX", address)).chain([by_port]) {
        open.run(&line).stdout("True\n");
        site.run(&line).stdout("False\n");
    }
}

#[test]
#[ignore = "needs bubblewrap"]
fn a_tests_own_loopback_server_works() {
    let serve =
        r#"import socket as s; own = s.create_server(("localhost", 0)); s.create_connection(own.getsockname())"#;
    Site::new().run(&format!("python3 -c '{serve}'")).success();
}

#[test]
#[ignore = "needs bubblewrap"]
fn the_door_gives_the_network_to_installers_and_named_commands_alone() {
    let (_server, line) = host_port();
    let mut site = Site::new().with("network", json!(["named"]));
    let script = format!("printenv GH_TOKEN; {line}");
    site.project = site.project.with_script("npm", &script).with_script("named", &script);
    let cases = [
        ("npm install left-pad 2>&1 | tail -n 5", "True\n"),
        ("named --more", "True\n"),
        ("npm test", "False\n"),
        ("npm install && git status --short", "False\n"),
        ("npm install && npm test", "False\nFalse\n"),
    ];
    for (line, reached) in cases {
        site.through_the_door(&["npm test", "npm install", "named"], line).stdout(reached);
    }
}
