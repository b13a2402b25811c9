/** The paths that are protected whatever the settings say. They are written as a user's rules are. */

/** These hold credentials in a home folder, and so does a copy in any other place. */
const CREDENTIALS = [
  ...[".ssh", ".gnupg", ".aws", ".azure", ".kube", ".npmrc", ".netrc", ".pypirc", ".pgpass"],
  ...[".git-credentials", ".config/{gcloud,gh,git/credentials}", ".docker/config.json"],
  // Those of other agents.
  ...[".codex/{auth,.credentials}.json", ".claude/.credentials.json", ".qwen/oauth_creds.json"],
  ".gemini/{oauth_creds,mcp-oauth-tokens,google_accounts}.json",
];
const IN_HOME = [
  ...[".docker", ".bridle", ".claude.json*", ".cargo/credentials*", ".vault-token"],
  ...[".config/{github-copilot,cursor/auth.json,goose/secrets.yaml}", ".copilot/config.json"],
  ...[".local/share/{opencode/auth.json,amp/secrets.json,keyrings}", ".pi/agent/auth.json"],
  ...[".aider.conf.yml", ".continue/config.*", ".cache/huggingface/{token,stored_tokens}"],
];
const SSH_KEY = "id_{rsa,dsa,ecdsa,ed25519,xmss}";

export const SECRET = [
  ...CREDENTIALS.flatMap((name) => [`**/${name}`, `~/${name}`]),
  ...IN_HOME.map((name) => `~/${name}`),
  // `id_ed25519_sk` and `id_rsa-work` are keys. `id_rsa-cert.pub` and `id_rsa_test.go` are not.
  ...[SSH_KEY, `${SSH_KEY}[-_]*`, "!id_*.*", `${SSH_KEY}*.{bak,old}`],
  ...["ssh_host_*_key", "/etc/ssh/ssh_host_*_key"],
  ...[".env", ".env.*", "!.env*.{example,sample,template,tmpl,tpl,dist}"],
];

/** What a shell or a login runs from the home folder. */
const START_UP = [
  ...[".profile", ".bashrc", ".bashrc.d", ".bash_{profile,login,logout,aliases,completion}"],
  ...[".zshrc", ".zshenv", ".zprofile", ".zlogin", ".zlogout", ".oh-my-zsh"],
  ...[".cshrc", ".tcshrc", ".login", ".logout", ".kshrc", ".mkshrc", ".shrc", ".yashrc"],
  ...[".xonshrc", ".xprofile", ".xinitrc", ".xsession", ".xsessionrc", ".pam_environment"],
  ".config/{fish,zsh,nushell,elvish,xonsh,powershell,environment.d,autostart,systemd}",
];

/** Writing one of these would run code later, outside any rule, or change the rules. */
export const FROZEN = [
  ...[".git", ".bridle", ".mcp.json", ".envrc", "~/.gitconfig", "~/.config/git"],
  // The two usual names are spelt out, so that the sandbox can keep their places.
  "**/.claude/settings{,.local,*}.json",
  ...START_UP.map((name) => `~/${name}`),
];
