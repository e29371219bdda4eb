# Runs the Java example. A JDK verifies LMS from release 21 on.
channels: [conda-forge]
dependencies:
  - openjdk=25
