//! Why a command failed.

use std::fmt;
use std::process::ExitCode;

#[derive(Debug)]
pub enum Failure {
    /// Bad input, or a problem with the machine: exit 1.
    Input(String),
    /// A bad command line: exit 2.
    Arguments(String),
}

impl Failure {
    #[cfg(not(feature = "render"))]
    pub fn without_render(needs: &str) -> Self {
        Self::Arguments(format!(
            "this program was built without its `render` feature, which {needs}"
        ))
    }

    pub fn report(self) -> ExitCode {
        eprintln!("error: {self}");
        ExitCode::from(match self {
            Self::Input(_) => 1,
            Self::Arguments(_) => 2,
        })
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Input(message) | Self::Arguments(message)) = self;
        f.write_str(message)
    }
}

impl From<headerify::Error> for Failure {
    fn from(error: headerify::Error) -> Self {
        Self::Input(error.to_string())
    }
}
