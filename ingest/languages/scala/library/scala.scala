// Outlines hold only what carries a type from one call to the next.
import java.lang.{Boolean, Double, Long, String, Integer => Int}

class Any
class Tuple[A]

trait Iterable[A] {
  def map[B](change: A => B): Seq[B]
  def flatMap[B](change: A => Iterable[B]): Seq[B]
  def foreach(action: A => Any): Unit
  def filter(test: A => Any): Seq[A]
  def withFilter(test: A => Any): Seq[A]
  def collect[B](change: A => B): Seq[B]
  def collectFirst[B](change: A => B): Option[B]
  def find(test: A => Any): Option[A]
  def groupBy[K](key: A => K): Map[K, Seq[A]]
  def foldLeft[B](start: B)(add: (B, A) => B): B
  def partition(test: A => Any): (Seq[A], Seq[A])
  def zip[B](other: Iterable[B]): Seq[(A, B)]
  def zipWithIndex: Seq[(A, Int)]
  def mkString(separators: String*): String
  def size: Int
  def filterNot(test: A => Any): Seq[A]
  def sortBy(test: A => Any): Seq[A]
  def takeWhile(test: A => Any): Seq[A]
  def dropWhile(test: A => Any): Seq[A]
  def distinctBy(test: A => Any): Seq[A]
  def exists(test: A => Any): Boolean
  def forall(test: A => Any): Boolean
  def maxBy(key: A => Any): A
  def minBy(key: A => Any): A
  def take(other: Any): Seq[A]
  def drop(other: Any): Seq[A]
  def ++(other: Any): Seq[A]
  def :+(other: Any): Seq[A]
  def toList: Seq[A]
  def toSeq: Seq[A]
  def toSet: Seq[A]
  def toVector: Seq[A]
  def toArray: Seq[A]
  def iterator: Seq[A]
  def reverse: Seq[A]
  def distinct: Seq[A]
  def sorted: Seq[A]
  def tail: Seq[A]
  def head: A
  def last: A
  def headOption: Option[A]
  def lastOption: Option[A]
}

// One class stands for every kind of sequence, since they pass types on alike.
class Seq[A](items: A*) extends Iterable[A] {
  def apply(index: Int): A
}
import scala.{Seq => List}
import scala.{Seq => Vector}
import scala.{Seq => Set}
import scala.{Seq => Array}
import scala.{Seq => Iterator}
import scala.{Seq => IndexedSeq}
import scala.{Seq => ListBuffer}
import scala.{Seq => ArrayBuffer}

class Map[K, V](pairs: (K, V)*) extends Iterable[(K, V)] {
  def apply(key: K): V
  def get(key: K): Option[V]
  def getOrElse(key: K, other: V): V
  def getOrElseUpdate(key: K, other: V): V
  def keys: Seq[K]
  def values: Seq[V]
}
class Option[A](value: A) extends Iterable[A] {
  def map[B](change: A => B): Option[B]
  def flatMap[B](change: A => Option[B]): Option[B]
  def foreach(action: A => Any): Unit
  def filter(test: A => Any): Option[A]
  def withFilter(test: A => Any): Option[A]
  def get: A
  def getOrElse(other: A): A
  def orElse(other: Option[A]): Option[A]
}
import scala.{Option => Some}
class Try[A](value: A) {
  def map[B](change: A => B): Try[B]
  def flatMap[B](change: A => Try[B]): Try[B]
  def foreach(action: A => Any): Unit
  def filter(test: A => Any): Try[A]
  def withFilter(test: A => Any): Try[A]
  def get: A
  def getOrElse(other: A): A
  def toOption: Option[A]
}
class Future[A](value: A) {
  def map[B](change: A => B): Future[B]
  def flatMap[B](change: A => Future[B]): Future[B]
  def foreach(action: A => Any): Unit
  def filter(test: A => Any): Future[A]
  def withFilter(test: A => Any): Future[A]
  def recover(handle: Throwable => A): Future[A]
}
class Either[L, A] {
  def map[B](change: A => B): Either[L, B]
  def flatMap[B](change: A => Either[L, B]): Either[L, B]
  def fold[B](left: L => B, right: A => B): B
  def toOption: Option[A]
}

object Using {
  def resource[R, A](resource: R)(body: R => A): A
}

def println(message: Any*): Unit
def require(test: Boolean, message: Any*): Unit
