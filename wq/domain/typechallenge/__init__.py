"""TypeChallenge: type the words before they cross the screen."""
