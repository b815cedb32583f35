"""What Java, Kotlin, Scala and C# share: classes in packages that span files, and overloads."""
