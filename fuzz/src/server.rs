//! A server on loopback that sends a body in chosen pieces, which a `StandIn` cannot do.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

/// Gives every request the reply that was set last.
pub struct Server {
    /// Its origin.
    pub url: String,
    reply: Arc<Mutex<Vec<u8>>>,
}

impl Server {
    /// Starts a server that runs until the process ends.
    pub fn start() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let server = Self { url: format!("http://{}", listener.local_addr()?), reply: Arc::default() };
        let reply = Arc::clone(&server.reply);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let reply = Arc::clone(&reply);
                thread::spawn(move || answer(&stream, &reply));
            }
        });
        Ok(server)
    }

    /// Each piece is one HTTP chunk, so the client's decoders get it by itself.
    pub fn set<'a>(&self, content_type: &str, coding: &str, pieces: impl IntoIterator<Item = &'a [u8]>) {
        let labels = format!("content-type: {content_type}\r\ncontent-encoding: {coding}");
        let mut reply = format!("HTTP/1.1 200 OK\r\n{labels}\r\ntransfer-encoding: chunked\r\n\r\n").into_bytes();
        for piece in pieces.into_iter().filter(|piece| !piece.is_empty()).chain([&[][..]]) {
            reply.extend([format!("{:x}\r\n", piece.len()).as_bytes(), piece, b"\r\n"].concat());
        }
        *self.reply.lock().unwrap() = reply;
    }
}

fn answer(mut stream: &TcpStream, reply: &Mutex<Vec<u8>>) -> io::Result<()> {
    stream.set_nodelay(true)?;
    for line in BufReader::new(stream).lines() {
        if line?.is_empty() {
            let reply = reply.lock().unwrap().clone();
            stream.write_all(&reply)?;
        }
    }
    Ok(())
}
