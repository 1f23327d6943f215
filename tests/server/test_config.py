import pytest

from deadheat_server.config.loading import ConfigError, data_folder, load_settings
from deadheat_server.config.settings import Settings

SAMPLE = '# Fridays\nname = "Café Zoë"\nport = 9000\nlan = true\ntrusted_proxy = ["10.0.0.0/8"]\n'
MEANT = Settings(name="Café Zoë", port=9000, lan=True, trusted_proxy=("10.0.0.0/8",))


@pytest.fixture
def from_file(tmp_path):
    def load(content, flags=None, environ=None):
        path = tmp_path / "server.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return load_settings(flags, str(path), environ or {})

    return load


def test_flags_win_over_the_environment_which_wins_over_the_file(from_file):
    settings = from_file(
        "port = 1\nseed = 1\nmatch_seconds = 1\nlan = true",
        flags={"port": "3", "seed": None, "lan": False},
        environ={"DEADHEAT_PORT": "2", "DEADHEAT_SEED": "2", "DEADHEAT_MATCH_SECONDS": ""},
    )
    assert (settings.port, settings.seed, settings.match_seconds, settings.lan) == (3, 2, 1, False)


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["plain", "marked"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_file_means_the_same_however_an_editor_saved_it(from_file, encoding, mark, newline):
    assert from_file((mark + SAMPLE.replace("\n", newline)).encode(encoding)) == MEANT


def test_the_environment_spells_every_kind_of_value():
    environ = {"NAME": "Café Zoë", "PORT": " 9000\r", "LAN": "Yes", "TRUSTED_PROXY": "10.1.2.3/8, "}
    assert load_settings(environ={f"DEADHEAT_{key}": text for key, text in environ.items()}) == MEANT


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("prot = 1", "no setting 'prot'; did you mean port?"),
        ("match-seconds = 1", "no setting 'match-seconds'; did you mean match_seconds?"),
        ("PORT = 1", "did you mean port?"),
        ('role = "loby"', "role cannot be 'loby': did you mean lobby?"),
        ("port = 70000", "port cannot be '70000': use a whole number from 0 to 65535"),
        ('about = "~no-such-user/about.txt"', "about cannot be"),
        ("port = true", "use a whole number"),
        ("seed = -1", "use a whole number from 0 up"),
        ('lan = "maybe"', "lan cannot be 'maybe': use true or false"),
        ('name = ""', "use text of 1 to 40 characters"),
        ('host = "0.0.0.0:80"', "set the port with --port"),
        ('store = "localhost:6379"', "starts with redis://"),
        ('store = "postgres://me:secret@db"', "'postgres://***@db'"),
        ('trusted_proxy = "caddy"', "such as 127.0.0.1 or 10.0.0.0/8"),
        ('public_url = "ftp://x"', "such as wss://"),
        ("[server]\nport = 1", "remove [server]"),
        ("port = 1\nport = 2", "write each setting once"),
        ("name = Friday", "line 1"),
        ("name = “Friday”", "straight quotes"),
        ("port\u00a0= 1", "plain spaces"),
        ('data_dir = "C:\\Users\\me"', "single quotes"),
        ('data_dir = "C:\\temp"', "single quotes"),
        ('moderator_secret = "hunter2"', "moderator_secret cannot be '***': use text of 16"),
        ("keep_replays = " + "9" * 20, "use a whole number from 1 to"),
        pytest.param("seed = " + "9" * 5000, "thousands of digits", id="long number"),
        pytest.param("role = [0x" + "f" * 5000 + "]", "thousands of digits", id="long hexadecimal number"),
        pytest.param("a." * 20_000 + "a = 1", "not a configuration file", id="long dotted key"),
        pytest.param("a = " + "[" * 20_000, "not valid TOML", id="deep array"),
        ('port = 1\nname = "Café"'.encode("cp1252"), "line 2 is not UTF-8"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_remedy(from_file, content, said):
    with pytest.raises(ConfigError) as caught:
        from_file(content)
    assert "server.toml" in str(caught.value)
    assert said in str(caught.value)


def test_a_wrong_flag_or_variable_is_named():
    with pytest.raises(ConfigError, match="--match-seconds cannot be 'soon'"):
        load_settings({"match_seconds": "soon"})
    with pytest.raises(ConfigError, match="DEADHEAT_PORT cannot be 'x'"):
        load_settings(environ={"DEADHEAT_PORT": "x"})


def test_a_misspelt_variable_is_pointed_out_and_others_are_left_alone(caplog):
    assert load_settings(environ={"DEADHEAT_MATCH_SECOND": "5", "DEADHEAT_NO_DISCOVERY": "1"}) == Settings()
    assert caplog.messages == ["DEADHEAT_MATCH_SECOND is not a setting; did you mean DEADHEAT_MATCH_SECONDS?"]


def test_the_txt_that_notepad_hides_is_pointed_out(tmp_path):
    (tmp_path / "server.toml.txt").touch()
    with pytest.raises(ConfigError, match=r"did you mean .*server\.toml\.txt"):
        load_settings(file=str(tmp_path / "server.toml"))


def test_paths_in_a_file_are_relative_to_it(from_file, tmp_path, home):
    settings = from_file('store = "ranks.db"\ndata_dir = "~/deadheat"')
    assert (settings.store, data_folder(settings)) == (str(tmp_path / "ranks.db"), home / "deadheat")


@pytest.mark.parametrize(
    ("given", "url"),
    [
        ("Play.Example.org.", "wss://play.example.org"),
        ("https://play.example.org:443/", "wss://play.example.org"),
        ("wss://play.example.org:8443/node1/", "wss://play.example.org:8443/node1"),
        ("http://play.example.org", "ws://play.example.org:80"),
        ("ws://play.example.org", "ws://play.example.org:7457"),
        ("ws://play.example.org/heat", "ws://play.example.org:80/heat"),
        ("[fd00::1]:9000", "ws://[fd00::1]:9000"),
        ("wss://münchen.example", "wss://xn--mnchen-3ya.example"),
    ],
)
def test_a_public_url_is_normalised(given, url):
    assert load_settings({"public_url": given}).public_url == url
