from twisted.trial.unittest import SynchronousTestCase

from tests.support.world import temporary_folder
from wq.settings import BadSetting, load_settings


class SettingsTests(SynchronousTestCase):
    def config(self, text):
        path = temporary_folder(self) / "wq.toml"
        path.write_text(text)
        return str(path)

    def test_defaults(self):
        settings = load_settings({}, {"WQ_PORT": ""})
        self.assertEqual((settings.host, settings.port, settings.pyro_port), ("127.0.0.1", 7420, 7421))
        self.assertEqual((settings.words, settings.invite_seconds, settings.match_seconds), (8, 20, 60))
        self.assertEqual((settings.points_right, settings.points_wrong, settings.points_bonus), (2, 1, 3))

    def test_a_flag_beats_a_variable_which_beats_the_file(self):
        config = self.config("port = 1\nwords = 1\nmatch-seconds = 1.5\n")
        settings = load_settings({"port": "3"}, {"WQ_CONFIG": config, "WQ_PORT": "2", "WQ_WORDS": "2"})
        self.assertEqual((settings.port, settings.words, settings.match_seconds), (3, 2, 1.5))

    def test_a_bad_value_is_one_line_that_names_the_setting(self):
        for variable, value in [
            *(("WQ_PORT", "http"), ("WQ_PORT", "70000"), ("WQ_WORDS", "0"), ("WQ_WORDS", "501"), ("WQ_WORDS", "2.5")),
            *(("WQ_MATCH_SECONDS", "nan"), ("WQ_MATCH_SECONDS", "inf"), ("WQ_INVITE_SECONDS", "0")),
            *(("WQ_POINTS_WRONG", "-1"), ("WQ_HOST", "not\nan address"), ("WQ_REGISTRATION", "ajar")),
            *(("WQ_TRANSLATOR_URL", "no"), ("WQ_CONFIG", "no-such-file.toml")),
        ]:
            message = self.assertRaises(BadSetting, load_settings, {}, {variable: value}).code
            self.assertIn(variable, message)
            self.assertNotIn("\n", message)

    def test_a_misspelt_key_in_the_file_is_an_error(self):
        failure = self.assertRaises(BadSetting, load_settings, {"config": self.config("prot = 1")}, {})
        self.assertIn("prot", failure.code)
