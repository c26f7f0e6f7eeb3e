use std::{env, fs, process::Command, thread, time::Duration};

fn main() {
    let copy = env::temp_dir().join("copy");
    fs::copy("data.txt", &copy).unwrap();
    let child = thread::spawn(move || {
        thread::sleep(Duration::from_millis(1));
        // With a PATH of its own, a child is started by fork and a socket pair.
        Command::new("cat").arg(copy).env("PATH", "/usr/bin:/bin").output().unwrap()
    });
    let text = String::from_utf8(child.join().unwrap().stdout).unwrap();
    print!("{} {text}", thread::available_parallelism().is_ok());
}
