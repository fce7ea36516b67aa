//! The pull requests that we open.

use serde::Deserialize;

use super::{Forge, ForgeError, ForgeResult};
use crate::text;

/// GitHub takes 256 and 65,536 characters.
const TITLE_CHARACTERS: usize = 200;
const BODY_CHARACTERS: usize = 60_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum PullState {
    Open,
    Merged,
    Closed,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Pull {
    pub url: String,
    pub state: PullState,
    #[serde(default, rename = "isCrossRepository")]
    from_fork: bool,
}

impl Forge {
    /// Opens a pull request with redacted text from `branch`, which is already pushed, and gives its address.
    pub fn create_pull(&self, branch: &str, base: &str, title: &str, body: &str) -> ForgeResult<String> {
        // One line first, since that can bring a verb and a number together.
        let title = text::publishable(&text::line(title, TITLE_CHARACTERS));
        let body = text::clip(&text::publishable(body), BODY_CHARACTERS);
        let args = ["pr", "create", "--head", branch, "--base", base, "--title", &title, "--body-file", "-"];
        let output = self.call(&args, body.as_bytes())?;
        let url = String::from_utf8_lossy(&output).lines().rfind(|line| line.starts_with("http")).map(str::to_owned);
        url.ok_or_else(|| ForgeError::Failed("`gh pr create` printed no address".into()))
    }

    /// The newest pull request of our `branch`, in any state. A fork's branch of the same name does not count.
    pub fn pull_of(&self, branch: &str) -> ForgeResult<Option<Pull>> {
        let args = ["pr", "list", "--head", branch, "--state", "all", "--json", "url,state,isCrossRepository"];
        Ok(self.rows::<Pull>(&args)?.into_iter().find(|pull| !pull.from_fork))
    }

    /// `None` if the answer names no state.
    pub fn pull_state(&self, url: &str) -> ForgeResult<Option<PullState>> {
        Ok(PullState::deserialize(&self.value(&["pr", "view", url, "--json", "state"])?["state"]).ok())
    }

    /// How many pull requests are open from our branches under `prefix`, such as `loop`.
    pub fn count_open_pulls(&self, prefix: &str) -> ForgeResult<usize> {
        Ok(self.open_pulls()?.iter().filter(|pull| pull.is_from(prefix)).count())
    }
}
