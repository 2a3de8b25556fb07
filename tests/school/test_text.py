import json

from tests.school.school import ClassCase
from wq.domain.vocabulary import TABLE


class AtTelnet(ClassCase):
    def setUp(self):
        super().setUp()
        self.text = self.world.at_telnet(self.prof)

    def test_only_teachers_are_offered_the_teaching_commands(self):
        self.assertIn("start_round", self.text.say("help"))
        self.assertNotIn("start_round", self.world.at_telnet(self.anna).say("help"))

    def test_a_class_ends_with_its_code_which_changes_to_the_roll_do_not_repeat(self):
        self.assertRegex(
            self.text.say("class 3a"),
            rf"(?s)anna +online.*\x1b\[97;40m█.*█\x1b\[0m\nClass 3A\. Join code: {self.prof.code}\. Link: \S+\n$",
        )
        changed = self.text.say("extra_time 3a bob 25%")
        self.assertRegex(changed, r"bob +online +\+25%\n$")
        self.assertNotIn("█", changed + self.text.say("remove_pupil 3a anna"))
        self.assertEqual(json.loads(self.text.say("class 3a json"))["code"], self.prof.code)

    def test_slips_show_passwords_that_work(self):
        slips = self.text.say("create_pupils 3A Carla Neri, Anna")
        self.assertIn("Anna: Already in the class as anna.", slips)
        self.world.json().log_in(*slips.splitlines()[2].split()[2:])
        self.world.json().log_in("bob", self.text.say("reset_password bob").split()[-1])

    def test_a_round_from_start_to_an_accepted_answer(self):
        anna = self.world.at_telnet(self.anna)
        self.assertEqual(self.text.say("start_round 3A 2 30").count("\n"), 1)
        self.assertIn("2 words, 30 s", anna.screen())
        self.assertIn("Wrong. Points: -1", anna.say("My guess"))
        anna.say("other")
        self.assertIn("Wait for the rest of the class.\nFor a command, start with a slash", anna.say("score"))
        self.world.wait()
        self.assertRegex(self.text.screen(), r"^1 of 2 done, 30 s left\. In front: bob 0, anna -2\n$")
        self.assertIn("results 3A", self.text.say("end_round"))
        self.assertRegex(self.text.say("results 3A"), r"1  \w+ +my guess \(1\)")
        self.assertRegex(self.text.say("accept_answer 3A 1 1 my guess"), r"anna +1 +1 +0 +1 +3")

    def test_a_teacher_who_comes_back_is_told_of_the_round(self):
        self.text.say("start_round 3A")
        self.assertIn("has 60 s left", self.world.at_telnet(self.prof).welcome)

    def test_every_teaching_command_answers_in_italian_to_its_italian_name(self):
        self.world.upload(self.prof, "unit", b"gatto,cat")
        self.text.say("lang it")
        lines = [
            *("crea_classe 4B", "crea_alunni 4B Zoe", "nuova_password zoe", "tempo_extra 4B zoe 5", "classe 4B"),
            *("rimuovi_alunno 4B zoe", "nuovo_codice 4B", "elimina_classe 4B", "inizia_prova 3A unit"),
            *("termina_prova", "risultati 3A", "accetta_risposta 3A 1 1 kitty", "elimina_lista unit"),
        ]
        for line in lines:
            if line == "termina_prova":
                self.anna.ok("answer", text="kitty")
            self.assertNotRegex(self.text.say(line), r"^$|^Non |^Nessun|Scrivi|\b(the|Class|Right)\b")
        self.assertEqual(
            {line.split()[0] for line in lines}, {row.aliases[0] for row in TABLE if row.group == "teaching"}
        )
