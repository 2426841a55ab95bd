//! Keeps what can crash in a child process, which answers one question after another.
//!
//! Both sides send blobs, on the child's standard input and output. A blob is a zero byte, a
//! little-endian `u32` size and the bytes, so text that a library prints between them is passed over.
//! A child in Rust calls [`serve`], and each of its blobs is a value in postcard's format.

#[cfg(windows)]
pub mod windows;

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::process::{self, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;

/// It is ended when it is dropped.
pub struct Child {
    process: process::Child,
    questions: ChildStdin,
    answers: BufReader<ChildStdout>,
    /// Its standard error, if there is a folder for temporary files.
    log: Option<File>,
}

pub struct Crash {
    /// The signal or exit status that ended the child.
    pub status: String,
    /// Its standard error since its last answer.
    pub printed: String,
}

impl Child {
    pub fn start(command: &mut Command) -> io::Result<Self> {
        let log = tempfile::tempfile().ok();
        let stderr = log.as_ref().map(File::try_clone).transpose()?;
        command.stderr(stderr.map_or_else(Stdio::null, Stdio::from));
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (questions, answers) = process.stdin.take().zip(process.stdout.take()).expect("piped");
        Ok(Self { process, questions, answers: BufReader::new(answers), log })
    }

    /// Starts a child that calls [`serve`] with this `name`. Values do not describe themselves, so
    /// any other program or version is refused.
    pub fn start_server(command: &mut Command, name: &str) -> io::Result<Self> {
        let mut child = Self::start(command)?;
        let said = match child.exchange(&[]) {
            Ok([greeting]) if greeting == name.as_bytes() => return Ok(child),
            Ok([greeting]) => String::from_utf8_lossy(&greeting).into_owned(),
            Err(Crash { status, printed }) => format!("{printed} ({status})"),
        };
        Err(io::Error::other(format!("it should serve {name}, and says: {said}")))
    }

    /// Sends some blobs, and waits for `N`.
    pub fn exchange<const N: usize>(&mut self, blobs: &[&[u8]]) -> Result<[Vec<u8>; N], Crash> {
        blobs
            .iter()
            .try_for_each(|blob| send(&mut self.questions, blob))
            .or_else(|_| self.end())?;
        let mut answer = [const { Vec::new() }; N];
        for blob in &mut answer {
            *blob = receive(&mut self.answers).or_else(|_| self.end())?;
        }
        let _ = self.log.as_mut().map(|log| log.rewind().and_then(|()| log.set_len(0)));
        Ok(answer)
    }

    pub fn ask<T: DeserializeOwned>(&mut self, question: &impl Serialize) -> Result<T, Crash> {
        let [answer] = self.exchange(&[&encode(question)])?;
        postcard::from_bytes(&answer).or_else(|_| self.end())
    }

    /// A process that is already on its way out keeps its own status.
    fn end<T>(&mut self) -> Result<T, Crash> {
        let _ = self.process.kill();
        let status = self.process.wait().map_or_else(|it| it.to_string(), |it| it.to_string());
        let mut printed = Vec::new();
        let _ = self.log.as_mut().map(|log| log.rewind().and(log.read_to_end(&mut printed)));
        Err(Crash { status, printed: String::from_utf8_lossy(&printed).trim_end().to_owned() })
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        let _ = self.end::<()>();
    }
}

/// The children that no thread is using. A thread pops one or starts one, and pushes it back.
#[derive(Default)]
pub struct Idle(Mutex<Vec<Child>>);

impl Idle {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    pub fn list(&self) -> MutexGuard<'_, Vec<Child>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The child's side. It returns when the parent has gone.
pub fn serve<Q: DeserializeOwned, A: Serialize>(name: &str, mut answer: impl FnMut(Q) -> A) {
    let (mut questions, mut answers) = (io::stdin().lock(), io::stdout());
    let mut sent = send(&mut answers, name.as_bytes());
    while let Ok(blob) = sent.and_then(|()| receive(&mut questions)) {
        let Ok(question) = postcard::from_bytes(&blob) else { return };
        sent = send(&mut answers, &encode(&answer(question)));
    }
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("messages are plain data")
}

fn send(pipe: &mut impl Write, blob: &[u8]) -> io::Result<()> {
    let size = u32::try_from(blob.len()).map_err(io::Error::other)?;
    pipe.write_all(&[&[0][..], &size.to_le_bytes(), blob].concat())?;
    pipe.flush()
}

fn receive(pipe: &mut impl BufRead) -> io::Result<Vec<u8>> {
    pipe.skip_until(0)?;
    let mut size = [0; 4];
    pipe.read_exact(&mut size)?;
    let mut blob = vec![0; u32::from_le_bytes(size) as usize];
    pipe.read_exact(&mut blob).map(|()| blob)
}
