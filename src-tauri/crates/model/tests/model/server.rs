//! A loopback chat endpoint that plays a script, one step for each request.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Instant;

use serde_json::{Value, json};

pub type Step = Box<dyn FnOnce(&mut TcpStream) -> io::Result<()> + Send>;

#[derive(Clone)]
pub struct Request {
    /// The request line and the headers, in lower case.
    pub head: String,
    pub body: Value,
    pub at: Instant,
}

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    /// Listens until the script is played out.
    pub fn play(script: impl IntoIterator<Item = Step>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").expect("a free port");
        let url = format!("http://{}/v1", listener.local_addr().expect("an address"));
        let requests = Arc::<Mutex<Vec<Request>>>::default();
        let (script, seen) = (Vec::from_iter(script), Arc::clone(&requests));
        thread::spawn(move || -> io::Result<()> {
            for step in script {
                let (mut stream, _) = listener.accept()?;
                let request = read_request(&stream)?;
                seen.lock().expect("no poison").push(request);
                // A client that hangs up early is part of many scripts.
                step(&mut stream).ok();
            }
            Ok(())
        });
        Self { url, requests }
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().expect("no poison").clone()
    }
}

fn read_request(stream: &TcpStream) -> io::Result<Request> {
    let mut reader = BufReader::new(stream);
    let mut head = String::new();
    while reader.read_line(&mut head)? > "\r\n".len() {}
    let head = head.to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let body = serde_json::from_reader(reader.take(length.unwrap_or_default()))?;
    Ok(Request { head, body, at: Instant::now() })
}

/// Each of `headers` is a whole line, without its ending.
pub fn respond(status: u16, headers: &[&str], body: impl ToString) -> Step {
    let body = body.to_string();
    let headers: String = headers.iter().flat_map(|header| [header, "\r\n"]).collect();
    let head = format!("HTTP/1.1 {status} Scripted\r\n{headers}Content-Length: {}", body.len());
    Box::new(move |stream| write!(stream, "{head}\r\nConnection: close\r\n\r\n{body}"))
}

pub fn complete(message: Value, finish_reason: &str) -> Step {
    respond(200, &[], json!({"choices": [{"message": message, "finish_reason": finish_reason}]}))
}

pub fn say(content: impl ToString) -> Step {
    complete(json!({"role": "assistant", "content": content.to_string()}), "stop")
}

/// Says nothing until the client hangs up.
pub fn stall() -> Step {
    Box::new(|stream| stream.read(&mut [0]).map(drop))
}
