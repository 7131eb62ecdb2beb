import fc from "fast-check";
import { expect, test } from "vitest";
import { excerpt, redact, redactRecord } from "../../src/text/redact.ts";

const RANDOM = ["7hQ4", "xKm2", "Vd9R", "tLw"].join("");
const lines = (text: string) =>
  text
    .trim()
    .split("\n")
    .map((line) => line.replaceAll("⏎", "\n").replaceAll("´", "`"));

/** § is where the secret goes, ⏎ a line end, and ´ a backtick. */
const FORMS = lines(String.raw`
API_KEY_PROD=§ npm start
GITHUB_TOKEN_2=§ ./x
DBPASS=§ ./x
PGPASSWORD=§ psql -h db
export STRIPE_KEY="§"
DB_PASSWORD_EU_WEST=§
$env:DB_PASSWORD = "§"
ENV DB_PASSWORD §
docker run -e MYSQL_ROOT_PASSWORD=§ mysql
java -Dspring.datasource.password=§ -jar app.jar
kubectl create secret generic db --from-literal=password=§
curl -d "{\"password\":\"§\"}" localhost
{"body":"{\\\"clientSecret\\\": \\\"§\\\"}"}
{"name": "DB_PASSWORD", "value": "§"}
db:⏎  password: §⏎  port: 5432
password: |⏎  §
- name: DB_PASSWORD⏎  value: §
api_key = '§'
<password>§</password>
<add key="ClearTextPassword" value="§" />
<property name="password">§</property>
variable "db_password" {⏎  default = "§"⏎}
postgres://app:§@db/app
app:§@tcp(db:3306)/app
Server=db;User Id=sa;Password=§;Encrypt=true
https://example.com/x?access_token=§&page=2
curl localhost \⏎ -u admin:§
mysql \⏎ -u root \⏎ -p§
deploy --password \⏎  §
sqlcmd -U sa -P '§'
htpasswd -b users me §
redis-cli -h db -a § ping
psql -c "ALTER USER app WITH PASSWORD '§'"
CREATE USER 'a'@'%' IDENTIFIED WITH caching_sha2_password BY '§';
SET PASSWORD FOR 'a'@'localhost' = '§';
gh secret set DEPLOY --body §
aws ssm put-parameter --name /prod/db-password --type SecureString --value §
echo § | docker login -u me --password-stdin
printf '%s' "§" | gh auth login --with-token
docker login -u me --password-stdin <<< §
echo '§' | sudo -S make install
os.environ["DB_PASSWORD"] = "§"
os.getenv("DB_PASSWORD", "§")
const apiKey: string = process.env.API_KEY ?? "§";
const dbPassword: string = ´§´;
var password string = "§"
secret := []byte("§")
source.setPassword("§");
'password' => '§',
**Password:** ´§´
| Password | § |
the password for the staging admin is §
I changed the admin password to §.
curl -H "Authorization: Bearer §"
curl -H 'X-Api-Key: §'
cat <<EOF | docker login -u me --password-stdin⏎§⏎EOF
psql -c 'ALTER ROLE app PASSWORD '\''§'\'''
{&quot;password&quot;:&quot;§&quot;}
<db:Password><![CDATA[§]]></db:Password>
ENV['SECRET_KEY_BASE'] ||= '§'
- **API key** (staging): §
Here is the new API key:⏎⏎§
The staging credentials are admin / §
machine example.com login me password §
`);

test.each(FORMS)("a secret goes, and nothing else does: %s", (form) => {
  for (const secret of [RANDOM, "hunter22", "Tr0ub4dor!3"])
    expect(redact(form.replace("§", secret))).toBe(form.replace("§", "[REDACTED]"));
});

test.each([
  ["POSTGRES_PASSWORD=§ make", "swordfish"],
  ["db:\n  password: §\n", "swordfish"],
  ['{"passphrase": "§"}', "correct horse battery staple"],
  ['{"password": "§", "a": 1}', 'ab\\"cd'],
  ["DB_PASSWORD='§' npm start", `$${RANDOM}`],
  ["DB_PASSWORD=${DB_PASSWORD:-§}", "hunter22"],
  ["password: §", "ab1&Cd2,ef3)Gh"],
  ["use § as the password", RANDOM],
  ["the token that ops sent over this morning, §, has run out", RANDOM],
  ["signing_salt: §", "0f3a9c".repeat(6)],
])("so does %s with %s", (form, secret) => {
  const [before, after] = form.split("§");
  expect(redact(before + secret + after)).toBe(`${before}[REDACTED]${after}`);
});

test.each("glagent- pscale_pw_ rubygems_ HRKU- dt0c01. sha256~ LTAI ABSK abc8Q~ ops_ xkeysib-".split(" "))(
  "a token that starts with %s needs no name",
  (prefix) => expect(redact(`try ${prefix}${RANDOM.repeat(3)}.`)).toBe("try [REDACTED]."),
);

test.each([
  "PASSWORD=${DB_PASSWORD} TOKEN=$(cat token.txt) run",
  "token: ${{ secrets.GITHUB_TOKEN }}",
  ...lines(String.raw`
max_tokens=4096 and token_count = 12345
password_hash_algorithm: bcrypt
PASSWORD_FILE=/run/secrets/x
GOOGLE_APPLICATION_CREDENTIALS=./keys/prod2.json
TOKEN_STORE=redis PASSWORD_MIN_LENGTH=12 SECRET_NAME=db-2
API_KEY=<your-key> API_TOKEN=your_token_here SECRET=xxxxxxxx
the password is wrong
the token is base64 and the secret is 32-byte
the fix for the token is 4376cdc
[fix-token-budget 24b02ea] Raise the limit
--- PASS: TestOAuth2Flow (0.00s)
const token = await getToken(user1);
password = request.form["password"]
login(password: string, token: Option<String>)
password = input("Password: ")
fetch(url, { credentials: "include" })
errors = { password: "Password is required" }
grep -rn "password=" src | grep -v "test"
grep -l credential 2>/dev/null
echo "$TOKEN" | docker login -u me --password-stdin ghcr.io
echo "checks"; gh pr view --jq .author.login | head
gh issue create --title "token bug" --body "It fails"
docker build --secret id=npm,src=.npmrc .
mysql -u root -p app_db
docker run -u 1000:1000 -p 80:80 app
postgres://app:$PASSWORD@db/app
cache_key: 4376cdc37a5f0e2b9d8c7b6a5f4e3d2c1b0a9f8e
password\s*=\s*["'][^"']+
connect(user=db_user, password=db_password)
TOKEN=´cat ~/.token´
kubectl get secret db-creds-v2 -o yaml
if (token === "function") return;
docker run --name mongo -p 27017:27017 mongo
add the login page and run mkdir -p build
the bug identified by "Sam Smith" last week
pip install sk-learn-contrib-lightning2
`),
])("ordinary text keeps its meaning: %s", (text) => {
  expect(redact(text)).toBe(text);
});

const secrets = fc.stringMatching(/^[A-Za-z0-9]{12,40}$/).map((body) => `q7Z${body}4k`);
const pieces = [
  ...FORMS.flatMap((form) => form.split(/(?=[ §])|§/)),
  RANDOM,
  "hunter22",
  "[REDACTED]",
  '"',
  "\\",
  "\n",
];
const noise = fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((parts) => parts.join(""));

test("a planted secret never survives, whatever is on the lines around it and wherever the text is cut", () => {
  fc.assert(
    fc.property(
      fc.constantFrom(...FORMS),
      secrets,
      noise,
      noise,
      fc.nat(400),
      (form, secret, before, after, length) => {
        const text = `${before}\n\n${form.replace("§", secret)}\n\n${after}`;
        expect(redact(text) + excerpt(text, length + 1)).not.toContain(secret.slice(0, 6));
      },
    ),
    { seed: 1, numRuns: 3000 },
  );
});

test("redacting twice changes nothing more", () => {
  fc.assert(
    fc.property(noise, (text) => redact(redact(text)) === redact(text)),
    { seed: 1, numRuns: 3000 },
  );
});

test("a long secret does not pull half of a later one into an excerpt", () => {
  for (let length = 1040; length < 1090; length++)
    expect(excerpt(`TOKEN=${"a1B".repeat(400).slice(0, length)} ftp://me:${RANDOM}@host/`, 100)).not.toContain("7hQ");
});

test("a secret that one field of a record names goes from its other fields", () => {
  const record = { text: `never run deploy --token ${RANDOM}`, args: ["deploy", RANDOM] };
  expect(redactRecord(record)).toEqual({ text: "never run deploy --token [REDACTED]", args: ["deploy", "[REDACTED]"] });
});

test.each([
  ...[
    "a",
    "A1",
    " ",
    "\\",
    "token=",
    "password ",
    'password="',
    "password is a1 ",
    "pass:\n",
    "://a:",
    "://a:b@",
    "eyJ-",
  ],
  ...[
    "curl ",
    "mysql -p",
    "echo a | ",
    "login <<",
    "secret set ",
    "-----BEGIN PRIVATE KEY",
    "sk-a1B2c3D4",
    "TOKEN=a1b2 ",
  ],
  ...["htpasswd -b a ", "key aB3dE5gH7 ", "token for a ", "--password \\\n"],
])("the time is linear on a megabyte of %j", (piece) => {
  const text = `private key token curl login @tcp( | ${piece.repeat(1e6 / piece.length)}`;
  const start = process.cpuUsage();
  redact(text);
  // Anything quadratic would take minutes.
  expect(process.cpuUsage(start).user / 1000).toBeLessThan(4000);
});

test.each([
  "비밀번호는 @ 입니다",
  "비밀번호: @",
  "数据库密码是@，请登录",
  "パスワードは@です",
  "Пароль от базы: @",
  "la contraseña es @",
  "log in as admin / @ on staging",
  "ssh-keygen -t ed25519 -N @ -f key",
])("the password goes from `%s`", (text) => {
  expect(redact(text.replace("@", "Zq07x8Kd93mf"))).toBe(text.replace("@", "[REDACTED]"));
});

test.each([
  "비밀번호 검증은 validatePassword 함수에 있습니다",
  "密码逻辑在 src/auth/login.ts",
  "ssh-keygen -N '' -f key",
])("`%s` holds no password", (text) => expect(redact(text)).toBe(text));
