//! Runs what bad input can crash in a child process, which is this program again.
//!
//! A child answers one question after another, since glslang takes longer to start than to compile.
//! Each message is a zero byte, a length and a value, so text that a library prints is passed over.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{self, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Mutex;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// The child's only argument.
pub const FLAG: &str = "--read-for-parent";

/// A child says this first, which shows that it is this program and has started.
const GREETING: &str = concat!("dxilc ", env!("CARGO_PKG_VERSION"));

/// The children that no thread is using.
#[derive(Default)]
pub struct Children(Mutex<Vec<Child>>);

pub enum Outcome<Answer> {
    Answered(Answer),
    /// With the signal or status that ended the child.
    Crashed(String),
    /// This system does not let the program start itself.
    NoChild,
}

struct Child {
    process: process::Child,
    questions: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl Children {
    pub fn ask<T: DeserializeOwned, E: DeserializeOwned>(
        &self,
        question: &impl Serialize,
    ) -> Outcome<Result<T, E>> {
        let idle = || self.0.lock().expect("nothing panics under this lock");
        let waiting = idle().pop();
        let Some(mut child) = waiting.or_else(Child::start) else { return Outcome::NoChild };
        let answer = send(&mut child.questions, question)
            .and_then(|()| receive::<Result<T, E>>(&mut child.answers));
        let Ok(answer) = answer else { return Outcome::Crashed(child.end()) };
        // Input that is refused may also have damaged the child's memory.
        if answer.is_ok() {
            idle().push(child);
        }
        Outcome::Answered(answer)
    }
}

impl Child {
    fn start() -> Option<Self> {
        let mut command = Command::new(std::env::current_exe().ok()?);
        command.arg(FLAG).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut process = command.spawn().ok()?;
        let (questions, answers) = process.stdin.take().zip(process.stdout.take())?;
        let mut child = Self { process, questions, answers: BufReader::new(answers) };
        (receive::<String>(&mut child.answers).ok()? == GREETING).then_some(child)
    }

    /// A process that is already on its way out keeps its own status.
    fn end(&mut self) -> String {
        let _ = self.process.kill();
        self.process.wait().map_or_else(|error| error.to_string(), |status| status.to_string())
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.end();
    }
}

/// The child's side. It returns when the parent has gone.
pub fn serve<Question: DeserializeOwned, Answer: Serialize>(
    mut answer: impl FnMut(Question) -> Answer,
) {
    limit_memory();
    let (mut questions, mut answers) = (io::stdin().lock(), io::stdout());
    let mut sent = send(&mut answers, &GREETING);
    while let Ok(question) = sent.and_then(|()| receive(&mut questions)) {
        sent = send(&mut answers, &answer(question));
    }
}

/// LLVM allocates and fills as much as a damaged count asks for.
fn limit_memory() {
    #[cfg(unix)]
    if let Ok((soft, hard)) = rlimit::Resource::DATA.get() {
        let _ = rlimit::Resource::DATA.set(soft.min(2 << 30), hard);
    }
}

fn send(pipe: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    let body = postcard::to_stdvec(value).map_err(io::Error::other)?;
    let length = u32::try_from(body.len()).map_err(io::Error::other)?;
    pipe.write_all(&[&[0][..], &length.to_le_bytes(), &body].concat())?;
    pipe.flush()
}

fn receive<T: DeserializeOwned>(pipe: &mut impl BufRead) -> io::Result<T> {
    pipe.skip_until(0)?;
    let mut length = [0; 4];
    pipe.read_exact(&mut length)?;
    let mut body = vec![0; u32::from_le_bytes(length) as usize];
    pipe.read_exact(&mut body)?;
    postcard::from_bytes(&body).map_err(io::Error::other)
}
