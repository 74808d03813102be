//! kubectl on the virtual clock.

use std::fmt;

use super::{Error, Files, Scenario};
use crate::input::Options;
use crate::kernel::Time;
use crate::shell::{self, Disk, Reply, Session};
use crate::spec::Values;
use crate::view::flow::block;

/// A session of `podsim shell`: a scenario that grows by what is typed.
pub struct Shell(shell::Shell);

impl Shell {
    /// It begins at 0 with what the files deploy, or with `Files::default()` on an empty cluster.
    pub fn new(files: &Files, options: &Options) -> Result<Shell, Error> {
        let options = Options {
            allows_empty: true,
            values: Values::Shown,
            ..options.clone()
        };
        let session = Session::new(&files.load(&options)?.loaded, &options);
        Ok(Shell(shell::Shell::new(session.map_err(Error::invalid)?)))
    }

    /// Carries out one line. A command that fails leaves the session as it was.
    pub fn run(&mut self, line: &str, disk: &mut dyn Disk) -> Reply {
        self.0.run(line, disk)
    }

    /// Where the last word of an unfinished line begins, and the words that it could be.
    /// If only one fits and nothing more can be added to it, it ends with a space.
    pub fn complete(&self, line: &str, disk: &dyn Disk) -> (usize, Vec<String>) {
        shell::complete(line, &self.0.session, disk)
    }

    /// The time on its clock.
    pub fn clock(&self) -> Time {
        self.0.session.clock()
    }

    /// The latest time that the clock has come to.
    pub fn reach(&self) -> Time {
        self.0.session.reach()
    }

    /// Sets the clock to any time up to [`Shell::reach`]. What came later is kept, until a command
    /// changes the cluster or moves the clock.
    pub fn wind_to(&mut self, time: Time) -> Result<(), Error> {
        self.0.session.wind_to(time).map_err(Error::invalid)
    }

    /// The session as one scenario, which needs no other file.
    pub fn to_yaml(&self, values: Values) -> String {
        block(&self.0.session.scenario(values))
    }

    /// The same, ready to be run or plotted. It is an error until something that makes pods has been applied.
    pub fn scenario(&self, values: Values) -> Result<Scenario, Error> {
        let text = self.0.session.scenario(Values::Shown).to_string();
        Files::from_yaml("session", &text)?.load(&Options {
            values,
            ..Options::default()
        })
    }
}

impl fmt::Debug for Shell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Shell").field(&self.clock()).finish()
    }
}
