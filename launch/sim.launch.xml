<!-- A session with a simulated learner and camera, and a stand-in for the arm's controller. -->
<launch>
  <arg name="speed" default="1.0" description="The most simulated seconds to run in a real one."/>
  <arg name="audio" default="true" description="Play the robot's speech, at real speed."/>
  <arg name="detect" default="true" description="False skips the camera: the learner publishes boards."/>
  <arg name="gazebo" default="false" description="Take the camera's images in Gazebo."/>
  <arg name="window" default="false" description="Show Gazebo's window."/>

  <include file="$(dirname)/core.launch.xml">
    <arg name="use_sim_time" value="true"/>
    <arg name="arm" value="simulated"/>
    <!-- A real bench's calibration, enrolment and poses do not fit the simulated one. -->
    <arg name="bench" value="$(dirname)/../config/simulated"/>
    <arg name="corners" value=""/>
  </include>

  <node pkg="ros_tdbkt" exec="stand_in" namespace="/$(var namespace)" output="screen"
        respawn="true" respawn_delay="1.0">
    <param name="bench" value="$(var bench)" type="str"/>
  </node>

  <node pkg="ros_tdbkt" exec="simulated_user" namespace="/$(var namespace)" output="screen"
        respawn="true" respawn_delay="1.0">
    <param name="use_sim_time" value="true" type="bool"/>
    <param name="config" value="$(var config)" type="str"/>
    <param name="bench" value="$(var bench)" type="str"/>
    <param name="seed" value="$(var seed)" type="int"/>
    <param name="speed" value="$(var speed)" type="float"/>
    <param name="images" value="$(var detect)" type="bool"/>
    <param name="gazebo" value="$(var gazebo)" type="bool"/>
    <param name="window" value="$(var window)" type="bool"/>
    <remap from="/clock" to="clock"/>
  </node>
</launch>
