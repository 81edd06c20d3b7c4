//! A plain file host on loopback, which knows no content types but HTML's.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::{fs, thread};

/// Serves a folder until the tests end, and gives its address.
pub fn serve(folder: PathBuf) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let folder = folder.clone();
            thread::spawn(move || answer(stream, &folder));
        }
    });
    address
}

fn answer(mut stream: TcpStream, folder: &Path) -> Option<()> {
    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
    let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();
    let path = head.first()?.split([' ', '?']).nth(1)?;
    let (page, kind) = match path.ends_with('/') {
        true => ("index.html", "text/html"),
        false => ("", "application/octet-stream"),
    };
    let (status, body) = match fs::read(folder.join(format!(".{path}{page}"))) {
        Ok(body) => ("200 OK", body),
        Err(_) => ("404 Not Found", Vec::new()),
    };
    let head =
        format!("HTTP/1.0 {status}\r\nContent-Type: {kind}\r\nCache-Control: no-store\r\n\r\n");
    stream.write_all(&[head.as_bytes(), &body].concat()).ok()
}
