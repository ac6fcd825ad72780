"""What a course is: question kinds, variants and course folders. Nothing here touches a database."""
