"""The Hint Factory (Hicks, Peddycord and Barnes): next steps drawn from what earlier learners did."""
