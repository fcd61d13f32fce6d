use std::io::Write;
use std::net::TcpListener;
use std::sync::mpsc;
use std::time::Duration;

use serde_json::json;
use wakeline_model::Cause;
use wakeline_model::Inference::{NotStarted, Unconfirmed};

use crate::server::{Server, Step, respond, say, stall};
use crate::{ask, ask_while, client, failure};

fn break_off() -> Step {
    Box::new(|stream| stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{\"cho"))
}

#[test]
fn retry_after_is_waited_out_while_the_pulse_goes_on() {
    let server = Server::play([respond(429, &["Retry-After: 1"], ""), say("{}")]);
    let mut pulses_between = 0;
    let answer = ask_while(&client(&server.url), || {
        pulses_between += usize::from(server.requests().len() == 1);
        true
    });
    assert_eq!(answer.unwrap().attempts, 2);
    let requests = server.requests();
    assert!(requests[1].at - requests[0].at >= Duration::from_secs(1));
    assert!(pulses_between > 1);
}

#[test]
fn a_pause_that_is_too_long_ends_the_attempts() {
    let dated =
        ["Date: Sun, 06 Nov 1994 08:00:00 GMT", "Retry-After: Sun, 06 Nov 1994 09:00:00 GMT"];
    for headers in [&["Retry-After: 3600"][..], &dated] {
        let server = Server::play([respond(429, headers, "")]);
        let busy = Cause::Busy { status: 429, pause: Duration::from_secs(3600) };
        assert_eq!(failure(ask(&client(&server.url))), (busy, NotStarted, 1));
    }
    let server = Server::play([respond(503, &["Retry-After: Fri, 02 Jan 1970 00:00:00 GMT"], "")]);
    assert!(matches!(failure(ask(&client(&server.url))).0, Cause::Busy { status: 503, .. }));
}

#[test]
fn attempts_are_bounded() {
    let server = Server::play((0..4).map(|_| respond(429, &["Retry-After: soon"], "")));
    let refused = Cause::Status { status: 429, message: None };
    assert_eq!(failure(ask(&client(&server.url))), (refused, NotStarted, 3));
    assert_eq!(server.requests().len(), 3);
}

#[test]
fn a_broken_connection_is_tried_again() {
    let server = Server::play([break_off(), say("{}")]);
    assert_eq!(ask(&client(&server.url)).unwrap().attempts, 2);
}

#[test]
fn a_later_refusal_does_not_hide_that_a_model_may_have_run() {
    let server = Server::play([break_off(), respond(400, &[], json!({"error": "no such model"}))]);
    let refused = Cause::Status { status: 400, message: Some("no such model".into()) };
    assert_eq!(failure(ask(&client(&server.url))), (refused, Unconfirmed, 2));
}

#[test]
fn an_error_from_midway_is_not_quoted() {
    let error = json!({"error": {"message": "Failed to parse: <think>hmm"}});
    let server = Server::play((0..3).map(|_| respond(500, &[], &error)));
    let failed = Cause::Status { status: 500, message: None };
    assert_eq!(failure(ask(&client(&server.url))), (failed, Unconfirmed, 3));
}

#[test]
fn nothing_starts_when_nobody_listens() {
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let outcome = failure(ask(&client(&format!("http://{closed}/v1"))));
    assert!(matches!(outcome, (Cause::Unreachable(_), NotStarted, 1)), "{outcome:?}");
}

#[test]
fn a_stall_runs_into_the_timeout() {
    let server = Server::play([stall()]);
    let mut client = client(&server.url);
    client.limits.timeout = Duration::from_secs(2);
    assert_eq!(failure(ask(&client)), (Cause::TimedOut(client.limits.timeout), Unconfirmed, 1));
}

#[test]
fn cancelling_hangs_up_on_the_server() {
    let (hung_up, seen) = mpsc::channel();
    let server = Server::play([Box::new(move |stream: &mut _| {
        hung_up.send(stall()(stream)).map_err(std::io::Error::other)
    }) as Step]);
    let mut client = client(&server.url);
    client.limits.timeout = Duration::from_secs(3600);
    let outcome = ask_while(&client, || server.requests().is_empty());
    assert_eq!(failure(outcome), (Cause::Cancelled, Unconfirmed, 1));
    assert!(seen.recv_timeout(Duration::from_secs(60)).is_ok());
}

#[test]
fn cancelling_first_sends_nothing() {
    let server = Server::play([say("{}")]);
    let outcome = ask_while(&client(&server.url), || false);
    assert_eq!(failure(outcome), (Cause::Cancelled, NotStarted, 0));
    assert!(server.requests().is_empty());
}
