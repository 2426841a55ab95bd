//! The command loses nothing of a user's, and leaves nothing behind.

use std::fs;
use std::os::unix::fs::symlink;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command};

use crate::folder::*;
use crate::support::{glsl, judge};

fn shell(folder: &Folder, script: &str) {
    finish(folder.command("sh").args(["-ec", script, PROGRAM]), 0);
}

fn interrupt(mut child: Child) {
    // SAFETY: the child has not been waited for, so the id is still its own.
    unsafe { libc::kill(child.id() as i32, libc::SIGTERM) };
    assert_eq!(child.wait().unwrap().signal(), Some(libc::SIGTERM));
}

fn names_in(folder: &Folder, name: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path(name)).into_iter().flatten();
    entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
}

#[test]
fn a_redirected_stream_is_added_to() {
    let folder = Folder::new();
    symlink("/dev/stdout", folder.path("link")).unwrap();
    for (path, number, redirection) in [
        ("/dev/stdout", 1, ">>"),
        ("/dev/stdout", 1, ">"),
        ("link", 1, ">"),
        ("/dev/stderr", 2, ">"),
        ("/dev/fd/3", 3, ">>"),
    ] {
        let compile = format!("\"$0\" a.hlsl -T ps_6_0 -o a.dxil --listing {path}");
        let steps = format!("echo before >&{number}; {compile}; echo after >&{number}");
        shell(&folder, &format!("rm -f log; {{ {steps}; }} {number}{redirection} log"));
        let log = folder.text("log");
        assert!(log.starts_with("before\n") && log.ends_with("\nafter\n"), "{path}: {log}");
        assert_has(&log, "define void @main");
    }
}

#[test]
fn a_link_stays_and_its_target_is_written() {
    let folder = Folder::new();
    fs::create_dir(folder.path("out")).unwrap();
    symlink("../not-yet.dxil", folder.path("out/second")).unwrap();
    symlink("out/second", folder.path("first")).unwrap();
    assert_has(
        &folder.run("a.hlsl -T ps_6_0 -o first --listing not-yet.dxil", 2).stderr,
        "another output",
    );
    folder.run("a.hlsl -T ps_6_0 -o first", 0);
    judge(&folder.read("not-yet.dxil"));
    symlink("circle", folder.path("circle")).unwrap();
    assert_has(&folder.run("a.hlsl -T ps_6_0 -o circle", 1).stderr, "form a circle");
    assert!(["first", "out/second", "circle"].iter().all(|it| folder.path(it).is_symlink()));
}

#[test]
fn an_interrupt_at_a_pipe_leaves_nothing() {
    let folder = Folder::new();
    shell(&folder, "mkfifo pipe");
    // More than a pipe holds, so the command still waits once the pipe has been opened.
    let lines = "data[data[0]] += data[1];".repeat(500);
    let source =
        format!("layout(binding = 0) buffer Data {{ uint data[]; }}; void main() {{ {lines} }}");
    folder.write("a.comp", source);
    let mut command = Command::new(PROGRAM);
    command.args(["a.comp", "-o", "out/a.dxil", "--listing", "pipe"]).current_dir(folder.path(""));
    let child = command.spawn().unwrap();
    let _unread = fs::File::open(folder.path("pipe")).unwrap();
    interrupt(child);
    assert_eq!(names_in(&folder, "out"), [""; 0]);
}

#[test]
fn an_interrupt_among_many_files_leaves_only_whole_ones() {
    let folder = Folder::new();
    let spirv = dxilc_harness::tools::bytes(&glsl("frag", GLSL));
    (0..500).for_each(|index| folder.write(&format!("in/{index}.spv"), &spirv));
    let mut command = Command::new(PROGRAM);
    command.args(["in", "-o", "out", "--listing", "out", "--reflect", "out", "--header", "out"]);
    let mut child = command.current_dir(folder.path("")).spawn().unwrap();
    let has_draft = || names_in(&folder, "out").iter().any(|name| name.starts_with('.'));
    while !has_draft() {
        // On a busy machine all may be over before one is seen.
        if child.try_wait().unwrap().is_some() {
            return assert_eq!(names_in(&folder, "out").len(), 2000);
        }
    }
    // SAFETY: the child has not been waited for, so the id is still its own.
    unsafe { libc::kill(child.id() as i32, libc::SIGTERM) };
    child.wait().unwrap();
    assert!(!has_draft() && names_in(&folder, "out").len().is_multiple_of(4));
}

#[test]
fn compare_names_the_container_that_is_damaged() {
    let folder = Folder::new();
    let sound = folder.compile("a.hlsl -T ps_6_0");
    folder.write("sound.dxil", &sound);
    folder.write("damaged.dxil", &sound[..100]);
    for line in ["compare sound.dxil damaged.dxil", "compare damaged.dxil sound.dxil"] {
        let stderr = folder.run(line, 1).stderr;
        assert!(stderr.starts_with("damaged.dxil: error"), "{stderr}");
    }
}
