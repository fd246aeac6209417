"""What the made-up pages say. The people are placeholders, and the companies do not exist."""

from datetime import date, timedelta
from random import Random

PEOPLE = ("Jane Doe", "John Doe", "Richard Roe", "Mary Major", "John Q. Public", "A. N. Other", "Joe Bloggs")
BRANDS = ("Example", "Sample", "Specimen", "Placeholder", "Anytown", "Notional", "Mockup")
TRADES = ("Paper Company", "Freight, Inc.", "Printing Co.", "Laboratories", "Supply Corp.", "Instruments")
STREETS = ("Main Street", "Example Avenue", "Sample Road", "Market Street", "Station Road")
TOPICS = (
    "the quarterly review",
    "the warehouse move",
    "the revised schedule",
    "the packaging trial",
    "the supplier contract",
    "the spring campaign",
    "the safety inspection",
    "the training program",
)
GOODS = (
    "Copy paper, case",
    "Freight charges",
    "Printing of brochures",
    "Professional services",
    "Toner cartridge",
    "Shipping cartons",
    "Equipment rental",
    "Postage and handling",
    "Maintenance service",
)
COSTS = (
    "Salaries",
    "Benefits",
    "Travel",
    "Consulting",
    "Supplies",
    "Advertising",
    "Rent",
    "Equipment",
    "Other",
)
SUBJECTS = ("Chemistry", "Biology", "Economics", "Physics", "Engineering", "Biochemistry")
POSTS = ("Research Associate", "Assistant Professor", "Postdoctoral Fellow", "Senior Scientist", "Instructor")
FIELDS = ("Name", "Department", "Date", "Phone", "Location", "Request No.", "Code", "Date required", "Title")
SENTENCES = (
    "As we discussed on {day}, {topic} is now ready to go ahead.",
    "{person} has agreed to look into {topic} and will report by {day}.",
    "We expect {topic} to take about three weeks longer than was planned.",
    "Please let me know if you have any questions about {topic}.",
    "Several points concerning {topic} remain open and should be settled soon.",
    "The comments that we received on {topic} were for the most part favorable.",
    "It would be helpful to meet before {day} to agree on the next steps.",
    "There is no need to change our plans for {topic} at this time.",
    "I have asked {person} to keep everyone informed as the work proceeds.",
    "A summary of {topic} will follow as soon as it is complete.",
)


class Wording(Random):
    def person(self) -> str:
        return self.choice(PEOPLE)

    def company(self) -> str:
        return f"{self.choice(BRANDS)} {self.choice(TRADES)}"

    def address(self) -> list[str]:
        return [f"{self.randint(1, 999)} {self.choice(STREETS)}", "Anytown, NY 12345"]

    def phone(self) -> str:
        return f"(212) 555-01{self.randint(0, 99):02}"

    def day(self, style: str = "%B %d, %Y") -> str:
        return (date(1994, 1, 1) + timedelta(self.randrange(3000))).strftime(style)

    def topic(self) -> str:
        return self.choice(TOPICS).removeprefix("the ").capitalize()

    def prose(self, fewest: int = 2, most: int = 4) -> str:
        return " ".join(
            sentence.format(day=self.day("%B %d"), topic=self.choice(TOPICS), person=self.person())
            for sentence in self.sample(SENTENCES, self.randint(fewest, most))
        )
