#nullable disable

namespace Kbd
{
    /// <summary>A point, or three angles, in the game's axes. In Unity it converts to and from a Vector3.</summary>
    public readonly struct KbdPoint
    {
        /// <summary>Its coordinates.</summary>
        public readonly double X, Y, Z;

        /// <summary>Makes a point.</summary>
        public KbdPoint(double x, double y, double z) => (X, Y, Z) = (x, y, z);

#if UNITY_5_3_OR_NEWER
        /// <summary>Gives the point as Unity's vector.</summary>
        public static implicit operator UnityEngine.Vector3(KbdPoint p) => new UnityEngine.Vector3((float)p.X, (float)p.Y, (float)p.Z);
        /// <summary>Takes Unity's vector as a point.</summary>
        public static implicit operator KbdPoint(UnityEngine.Vector3 v) => new KbdPoint(v.x, v.y, v.z);
#endif
    }

    /// <summary>
    /// Turns a world's points, whose axes are right-handed, into those of a game whose y points up, and back.
    /// Unity's axes are left-handed, and it mirrors x in what it imports from glTF.
    /// </summary>
    public sealed class KbdAxes
    {
        readonly bool zUp;
        readonly double side;

        /// <param name="up">The axis that points up in the world: y or z.</param>
        /// <param name="mirrorX">Whether the game's x is the opposite of the world's.</param>
        public KbdAxes(string up, bool mirrorX) => (zUp, side) = (up == "z", mirrorX ? -1 : 1);

#if UNITY_5_3_OR_NEWER
        internal static KbdAxes OfThisEngine(string up) => new KbdAxes(up, mirrorX: true);
#else
        internal static KbdAxes OfThisEngine(string up) => new KbdAxes(up, mirrorX: false);
#endif

        internal KbdAxes WithUp(string up) => new KbdAxes(up, mirrorX: side < 0);

        /// <summary>Turns a point of an event or an instance into the game's axes.</summary>
        public KbdPoint ToGame(Json point)
        {
            var p = WithYUp(point);
            return new KbdPoint(side * p.X, p.Y, p.Z);
        }

        /// <summary>Turns a point of the game's into the world's axes, for a command.</summary>
        public Json ToKbd(KbdPoint p) => zUp ? Json.List(side * p.X, -p.Z, p.Y) : Json.List(side * p.X, p.Y, p.Z);

        /// <summary>Turns an instance's rotation into degrees about the game's z, x and then y, as Unity's eulerAngles are.</summary>
        public KbdPoint AnglesToGame(Json rotation)
        {
            var angles = WithYUp(rotation);
            return new KbdPoint(angles.X, side * angles.Y, side * angles.Z);
        }

        KbdPoint WithYUp(Json p) => zUp ? new KbdPoint(p[0].Number, p[2].Number, -p[1].Number) : new KbdPoint(p[0].Number, p[1].Number, p[2].Number);
    }
}
