//! dxilc as a guest: in someone's process, among their files, and with input of any size.

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod floats;
#[cfg(target_os = "linux")]
mod large_input;
mod pipelines;
#[cfg(unix)]
mod user_files;
