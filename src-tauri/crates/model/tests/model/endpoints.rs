use std::process::Command;

use serde_json::json;
use wakeline_model::{ApiKey, Cause, Endpoint, Inference, InvalidEndpoint};

use crate::server::{Server, respond, say};
use crate::{ask, client, failure};

#[test]
fn spellings_of_one_endpoint_are_equal() {
    let endpoint: Endpoint = "HTTPS://Models.Example:443/api/v1/".parse().unwrap();
    assert_eq!(endpoint.to_string(), "https://models.example/api/v1");
}

#[test]
fn an_endpoint_is_a_plain_http_url_of_an_apis_base() {
    for (text, fault) in [
        ("localhost:8080/v1", InvalidEndpoint::NotHttp),
        ("file:///v1", InvalidEndpoint::NotHttp),
        ("http://127.0.0.1@models.example/v1", InvalidEndpoint::Credentials),
        ("http://127.0.0.1:8080", InvalidEndpoint::NotBase),
        ("http://127.0.0.1/v1/chat/completions", InvalidEndpoint::NotBase),
        ("http://127.0.0.1/v1?key=1", InvalidEndpoint::NotBase),
        ("http://models.example/v1#/v1", InvalidEndpoint::NotBase),
    ] {
        assert_eq!(text.parse::<Endpoint>(), Err(fault), "{text}");
    }
}

#[test]
fn only_literal_loopback_counts_as_loopback() {
    let is_loopback =
        |host: &str| format!("http://{host}/v1").parse::<Endpoint>().unwrap().is_loopback();
    for host in ["localhost", "127.0.0.1:8080", "127.8.9.1", "[::1]", "[::ffff:127.0.0.1]"] {
        assert!(is_loopback(host), "{host}");
    }
    for host in ["localhost.example", "127.0.0.1.example", "192.0.2.1", "[2001:db8::1]"] {
        assert!(!is_loopback(host), "{host}");
    }
}

#[test]
fn a_key_is_sent_and_shown_nowhere() {
    let rejection = json!({"error": {"message": "Wrong key\nplanted-key"}});
    let server = Server::play([respond(401, &[], rejection)]);
    let mut client = client(&server.url);
    client.key = Some(" planted-key\n".parse().unwrap());

    let failure = ask(&client).unwrap_err();
    assert!(server.requests()[0].head.contains("authorization: bearer planted-key\r\n"));
    assert_eq!(failure.to_string(), "the endpoint answered HTTP 401: Wrong key [key]");
    assert_eq!((failure.inference, failure.attempts), (Inference::NotStarted, 1));
    assert!(!format!("{client:?}").contains("planted-key"));
    assert!("two\r\nlines".parse::<ApiKey>().is_err());
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Server::play([say("{}")]);
    let location = format!("Location: {}/chat/completions", elsewhere.url);
    for status in [302, 307] {
        let server = Server::play([respond(status, &[&location], "")]);
        let expected = (Cause::Redirected(status), Inference::NotStarted, 1);
        assert_eq!(failure(ask(&client(&server.url))), expected);
    }
    assert!(elsewhere.requests().is_empty());
}

/// The proxy comes from the environment, so another test of this binary runs under one.
#[test]
fn loopback_bypasses_a_proxy() {
    let proxy = Server::play([respond(502, &[], "")]);
    let run = Command::new(std::env::current_exe().unwrap())
        .args(["--exact", "answers::a_question_carries_the_schema_and_no_tools"])
        .env("ALL_PROXY", proxy.url.trim_end_matches("/v1"))
        .env_remove("NO_PROXY")
        .env_remove("no_proxy")
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&run.stdout).contains("1 passed"), "{run:?}");
}
